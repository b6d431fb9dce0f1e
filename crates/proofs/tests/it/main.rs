mod budgets;
mod calls;
mod crates;
mod errors;
mod guests;
mod placement;
mod programs;
mod reader;
