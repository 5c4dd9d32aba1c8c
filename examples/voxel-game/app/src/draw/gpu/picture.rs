//! Drawing off screen, and reading the pixels back.

use super::Gpu;

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Lets `draw` fill a picture of `size`, and returns its red, green and blue bytes row by row.
pub fn capture(gpu: &Gpu, size: [u32; 2], draw: impl FnOnce(&wgpu::TextureView)) -> Result<Vec<u8>, String> {
    let ([width, height], most) = (size, gpu.largest_side());
    if width.max(height) > most {
        return Err(format!("this adapter draws at most {most} pixels a side, got {width}x{height}"));
    }
    let picture = gpu.attachment(size, FORMAT, 1, wgpu::TextureUsages::COPY_SRC);
    draw(&picture);

    let row_bytes = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(row_bytes) * u64::from(height),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let texture = picture.texture();
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        texture.size(),
    );
    gpu.queue.submit([encoder.finish()]);

    // If the mapping fails, so does `get_mapped_range`.
    buffer.map_async(wgpu::MapMode::Read, .., |_| {});
    gpu.device
        .poll(wgpu::PollType::wait_indefinitely())
        .map_err(|error| format!("the frame was not drawn: {error}"))?;
    let bytes = buffer.get_mapped_range(..).map_err(|error| format!("the frame could not be read back: {error}"))?;
    let pixels = bytes.chunks(row_bytes as usize).flat_map(|row| row.chunks(4).take(width as usize));
    Ok(pixels.flat_map(|pixel| &pixel[..3]).copied().collect())
}
