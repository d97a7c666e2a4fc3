//! Tests of the real binary with real child processes. They share one test program, so it is linked once.

mod browser;
mod cases;
mod check;
mod diff;
mod docs;
mod files;
mod foreign;
mod git;
mod imports;
mod interactor;
mod layers;
mod library;
mod misbehaviour;
mod package;
mod page;
mod planted;
mod project;
mod randomness;
mod record;
mod replay;
mod scores;
mod shrink;
mod stalls;
mod stress;
mod suite;
mod support;
