//! The launcher `st-life`.

fn main() -> std::process::ExitCode {
    petri::launcher_main("st-life")
}
