//! The window's surface.

use std::sync::Arc;

use voxel_sim::Game;
use wgpu::CurrentSurfaceTexture;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use crate::draw::View;
use crate::draw::gpu::Gpu;

pub struct Screen {
    pub window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    gpu: Gpu,
}

impl Screen {
    pub async fn open(window: Window, display: OwnedDisplayHandle) -> Result<Self, String> {
        let window = Arc::new(window);
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(display)));
        let surface =
            instance.create_surface(window.clone()).map_err(|_| "no graphics driver can draw in the window")?;
        let gpu = Gpu::open(&instance, Some(&surface)).await?;
        let mut config =
            surface.get_default_config(&gpu.adapter, 1, 1).ok_or("the adapter cannot draw in the window")?;
        // The shaders write colours as they should look, so the surface must not convert them again.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let offered = surface.get_capabilities(&gpu.adapter).formats;
        config.format = offered.into_iter().find(|format| plain.contains(format)).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        Ok(Self { window, surface, config, is_configured: false, gpu })
    }

    pub fn view_of(&self, game: &Game) -> View {
        View::new(&self.gpu, self.config.format, if self.gpu.is_software() { 1 } else { 4 }, game)
    }

    /// Lets `draw` fill the window, unless there is nothing to draw on just now.
    pub fn show(&mut self, draw: impl FnOnce(&wgpu::TextureView)) {
        let size = self.window.inner_size();
        let [width, height] = [size.width, size.height].map(|side| side.min(self.gpu.largest_side()));
        if width == 0 || height == 0 {
            return;
        }
        if !self.is_configured || [width, height] != [self.config.width, self.config.height] {
            (self.config.width, self.config.height, self.is_configured) = (width, height, true);
            self.surface.configure(&self.gpu.device, &self.config);
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(picture) | CurrentSurfaceTexture::Suboptimal(picture) => {
                draw(&picture.texture.create_view(&Default::default()));
                self.window.pre_present_notify();
                self.gpu.queue.present(picture);
            }
            CurrentSurfaceTexture::Occluded => {}
            _ => {
                self.is_configured = false;
                self.window.request_redraw();
            }
        }
    }
}
