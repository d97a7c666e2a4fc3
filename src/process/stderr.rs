//! Keeps both ends of a child's stderr, however much it writes.

const KEPT_BYTES: usize = 4096;
const TAIL_LINES: usize = 12;

#[derive(Default)]
pub(crate) struct Stderr {
    head: Vec<u8>,
    tail: Vec<u8>,
}

impl Stderr {
    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.head.extend_from_slice(&bytes[..bytes.len().min(KEPT_BYTES - self.head.len())]);
        self.tail.extend_from_slice(bytes);
        self.tail.drain(..self.tail.len().saturating_sub(KEPT_BYTES));
    }

    /// The first few thousand bytes.
    pub fn head(&self) -> String {
        String::from_utf8_lossy(&self.head).trim().to_owned()
    }

    /// The last few lines, where a crash leaves its last words.
    pub fn tail(&self) -> String {
        let text = String::from_utf8_lossy(&self.tail);
        let lines: Vec<&str> = text.trim_end().lines().collect();
        lines[lines.len().saturating_sub(TAIL_LINES)..].join("\n")
    }
}
