#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| toolkit::fuzz::rules(bytes));
