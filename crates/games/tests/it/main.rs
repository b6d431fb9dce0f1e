//! The built games on their machines, held to naive models and to budgets of guest time.

#[path = "../common/mod.rs"]
mod common;
mod hardware;
mod high_scores;
mod killer;
mod life;
mod line;
#[path = "../../../automata/tests/it/models.rs"]
mod models;
mod options;
mod random_input;
mod wide_line;
