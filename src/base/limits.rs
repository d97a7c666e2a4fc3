//! Bounds on everything that a stranger's file or a runaway program could make endless.

pub(crate) const MIB: usize = 1 << 20;

/// A file, after it is decompressed.
pub(crate) const FILE_BYTES: usize = 256 * MIB;
/// A line of a file: room for a line of the wire with every byte escaped.
pub(crate) const FILE_LINE_BYTES: usize = 4 * WIRE_LINE_BYTES + MIB;
/// Brackets inside brackets.
pub(crate) const NESTING: usize = 16;
/// Events in a file.
pub(crate) const EVENTS: usize = 4_000_000;

/// A line that a solver or a jury writes.
pub(crate) const WIRE_LINE_BYTES: usize = 8 * MIB;
/// A live conversation is stopped short of the file limits, so that its transcript can be read back.
pub(crate) const CONVERSATION_LINES: usize = EVENTS - 100_000;
pub(crate) const CONVERSATION_BYTES: usize = 208 * MIB;
/// Blank lines in a row from a solver.
pub(crate) const BLANK_LINES: usize = 1000;
/// Lines from a solver after the jury has left.
pub(crate) const TRAILING_LINES: usize = 1000;
