//! The launcher `st-line`.

fn main() -> std::process::ExitCode {
    petri::launcher_main("st-line")
}
