//! The voxel game.

fn main() -> std::process::ExitCode {
    voxel_game::run()
}
