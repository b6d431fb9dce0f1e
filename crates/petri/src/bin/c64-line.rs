//! The launcher `c64-line`.

fn main() -> std::process::ExitCode {
    petri::launcher_main("c64-line")
}
