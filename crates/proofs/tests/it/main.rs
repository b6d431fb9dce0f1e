mod budgets;
mod crates;
mod errors;
mod guests;
mod programs;
mod reader;
