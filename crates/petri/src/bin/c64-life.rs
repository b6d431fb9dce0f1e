//! The launcher `c64-life`.

fn main() -> std::process::ExitCode {
    petri::launcher_main("c64-life")
}
