//! Plays the steps in its arguments on its standard input and output, with no buffering, and writes
//! down all that it read. Usage: actor LOG STEP...

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::FromRawFd;
use std::time::Duration;

/// Reads until `is_enough`, and notes an end of file as `$`.
fn read(input: &mut File, is_enough: impl Fn(&[u8]) -> bool) -> Vec<u8> {
    let (mut bytes, mut byte) = (Vec::new(), [0]);
    while !is_enough(&bytes) {
        if input.read(&mut byte).unwrap() == 0 {
            bytes.push(b'$');
            break;
        }
        bytes.push(byte[0]);
    }
    bytes.push(b'|');
    bytes
}

fn main() {
    let mut arguments = std::env::args().skip(1);
    let mut log = File::create(arguments.next().unwrap()).unwrap();
    // SAFETY: nothing else in this program uses the standard descriptors.
    let (mut input, mut output) = unsafe { (File::from_raw_fd(0), Some(File::from_raw_fd(1))) };
    for step in arguments {
        let mut heard = Vec::new();
        match step.split_once(':').unwrap() {
            ("write", text) => {
                if let Some(output) = &mut output {
                    let _ = output.write_all(text.replace('/', "\n").replace('_', " ").as_bytes());
                }
            }
            ("close", _) => output = None,
            ("sleep", millis) => std::thread::sleep(Duration::from_millis(millis.parse().unwrap())),
            ("bytes", count) => heard = read(&mut input, |bytes| bytes.len() == count.parse().unwrap()),
            ("token", _) => heard = read(&mut input, |bytes| matches!(bytes.last(), Some(b' ' | b'\n'))),
            ("line", _) => heard = read(&mut input, |bytes| bytes.last() == Some(&b'\n')),
            _ => heard = read(&mut input, |_| false),
        }
        log.write_all(&heard).unwrap();
    }
}
