//! Tests of the real binary with real child processes. They share one test program, so it is linked once.

mod browser;
mod docs;
mod foreign;
mod package;
mod page;
mod project;
mod support;
