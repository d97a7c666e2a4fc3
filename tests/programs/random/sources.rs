//! Prints one value from each usual source of randomness, a line to each.

use std::collections::HashSet;
use std::time::{SystemTime, UNIX_EPOCH};

fn main() {
    println!("order {:?}", (0..20).collect::<HashSet<u32>>());
    println!("time {:?}", SystemTime::now().duration_since(UNIX_EPOCH));
}
