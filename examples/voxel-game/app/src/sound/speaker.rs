//! The sound device.

use std::sync::{Arc, Mutex};

use super::mixer::Mixer;

/// Plays a mixer for as long as it is kept.
pub struct Speaker {
    #[cfg(any(feature = "sound", not(target_os = "linux")))]
    _stream: cpal::Stream,
}

#[cfg(all(not(feature = "sound"), target_os = "linux"))]
impl Speaker {
    pub fn open(_: &Arc<Mutex<Mixer>>) -> Result<Self, String> {
        Err("on Linux it takes `--features sound` and the ALSA headers".into())
    }
}

#[cfg(any(feature = "sound", not(target_os = "linux")))]
impl Speaker {
    pub fn open(mixer: &Arc<Mutex<Mixer>>) -> Result<Self, String> {
        use cpal::SampleFormat;
        use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

        fn stream<T: cpal::SizedSample + cpal::FromSample<f32>>(
            device: &cpal::Device,
            config: cpal::StreamConfig,
            mixer: Arc<Mutex<Mixer>>,
        ) -> Result<cpal::Stream, cpal::Error> {
            let (rate, channels) = (config.sample_rate as f32, usize::from(config.channels));
            let fill = move |samples: &mut [T], _: &cpal::OutputCallbackInfo| {
                let Ok(mut mixer) = mixer.lock() else { return };
                for frame in samples.chunks_mut(channels) {
                    let [left, right] = mixer.next(rate);
                    let ears = if channels == 1 { [(left + right) / 2.0; 2] } else { [left, right] };
                    for (channel, sample) in frame.iter_mut().enumerate() {
                        *sample = T::from_sample(ears.get(channel).copied().unwrap_or(0.0));
                    }
                }
            };
            // A device that stutters or is unplugged is no reason to disturb the game.
            device.build_output_stream(config, fill, |_| {}, None)
        }

        let unusable = |error: cpal::Error| format!("the sound device would not open ({error})");
        let device = cpal::default_host().default_output_device().ok_or("there is no sound device")?;
        let config = device.default_output_config().map_err(unusable)?;
        let build = match config.sample_format() {
            SampleFormat::I16 => stream::<i16>,
            SampleFormat::I32 => stream::<i32>,
            _ => stream::<f32>,
        };
        let stream = build(&device, config.into(), mixer.clone()).map_err(unusable)?;
        stream.play().map_err(unusable)?;
        Ok(Self { _stream: stream })
    }
}
