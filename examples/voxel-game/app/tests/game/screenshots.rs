use std::collections::HashSet;
use std::fs::File;
use std::io::BufReader;
use std::ops::Range;

use crate::{complaint, game, scratch, skip};

const WIDTH: usize = 480;

struct Picture(Vec<[i32; 3]>);

impl Picture {
    fn of(flags: &str) -> Option<Self> {
        let path = scratch(&format!("{}.png", flags.replace(' ', "")));
        let output =
            game(flags).args(["--size", "480x270", "--steps", "2", "--screenshot"]).arg(&path).output().unwrap();
        if complaint(&output).contains("no graphics adapter") {
            skip("there is no graphics adapter; Mesa's software Vulkan driver will do");
            return None;
        }
        assert!(output.status.success(), "{}", complaint(&output));
        let mut reader = png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
        assert_eq!(reader.info().size(), (480, 270));
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut bytes).unwrap();
        Some(Self(bytes.as_chunks().0.iter().map(|pixel: &[u8; 3]| pixel.map(i32::from)).collect()))
    }

    fn part(&self, columns: Range<usize>, rows: Range<usize>) -> Vec<[i32; 3]> {
        rows.flat_map(|row| &self.0[row * WIDTH..][columns.clone()]).copied().collect()
    }
}

fn share(pixels: &[[i32; 3]], is_wanted: impl Fn([i32; 3]) -> bool) -> f32 {
    pixels.iter().filter(|&&pixel| is_wanted(pixel)).count() as f32 / pixels.len() as f32
}

fn brightness(pixels: &[[i32; 3]]) -> i32 {
    pixels.as_flattened().iter().sum::<i32>() / (3 * pixels.len() as i32)
}

#[test]
fn a_frame_holds_the_sky_textured_ground_the_sword_and_the_hotbar() {
    let Some(day) = Picture::of("--mobs 0") else { return };
    assert!(share(&day.part(0..480, 0..40), |[red, _, blue]| blue > red + 60) > 0.3);
    let ground = day.part(0..160, 180..230);
    assert!(share(&ground, |[red, green, blue]| green > red + 20 && green > blue + 40) > 0.95);
    assert!(ground.iter().collect::<HashSet<_>>().len() > 20);
    let is_gold = |[red, green, blue]: [i32; 3]| red > green + 15 && green > blue + 60;
    assert!(share(&day.part(300..440, 170..240), is_gold) > 0.01, "the sword's hilt");
    assert_eq!(share(&day.part(84..108, 242..243), is_gold), 1.0, "the first slot's border");

    // The same view with a herd, whose black patches are darker than anything in the meadow.
    let Some(herd) = Picture::of("--mobs 40") else { return };
    let hides =
        |picture: &Picture| share(&picture.part(0..230, 138..200), |pixel| pixel.iter().all(|&level| level < 60));
    assert!(hides(&herd) > 0.01 && hides(&day) < 0.002, "{} {}", hides(&herd), hides(&day));
}

#[test]
fn the_night_is_dark_outside_the_flashlight() {
    let Some(night) = Picture::of("--mode night --mobs 0") else { return };
    let (sky, beam, beside) = (night.part(0..480, 30..50), night.part(210..270, 160..180), night.part(0..60, 160..180));
    let [sky, beam, beside] = [sky, beam, beside].map(|part| brightness(&part));
    assert!(sky < 80 && beside < 60 && beam > beside * 3 / 2, "{sky} {beam} {beside}");
}

#[test]
fn with_no_adapter_a_screenshot_is_refused_and_no_file_is_made() {
    let path = scratch("never-drawn.png");
    let output = game("").arg("--screenshot").arg(&path).env("WGPU_BACKEND", "none").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(complaint(&output).contains("no graphics adapter") && !path.exists(), "{}", complaint(&output));
}
