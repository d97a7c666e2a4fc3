//! Random bytes that follow from the seed.

use core::ffi::{CStr, c_int, c_uint, c_void};
use core::hint::black_box;
use core::ptr::null_mut;
use core::sync::atomic::{AtomicPtr, AtomicU64, Ordering::Relaxed};

use super::c::{self, Pointer};

/// Kept, because a program may clear its environment.
fn seed() -> u64 {
    static SEED: AtomicU64 = AtomicU64::new(0);
    if SEED.load(Relaxed) == 0 {
        let text = unsafe { c::getenv(c"TOOLKIT_PIN_SEED".as_ptr()) };
        if !text.is_null() {
            let text = unsafe { CStr::from_ptr(text) }.to_str();
            SEED.store(text.ok().and_then(|text| text.parse().ok()).unwrap_or(0), Relaxed);
        }
    }
    SEED.load(Relaxed)
}

/// SplitMix64's finaliser.
fn mix(mut value: u64) -> u64 {
    value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

/// A number below `bound` that depends only on the seed and on `purpose`.
pub fn constant(purpose: u8, bound: i64) -> i64 {
    (mix(mix(!seed()) ^ u64::from(purpose)) % bound as u64) as i64
}

fn next() -> u64 {
    static DRAWN: AtomicU64 = AtomicU64::new(0);
    mix(mix(seed()).wrapping_add(DRAWN.fetch_add(1, Relaxed)))
}

/// With address randomisation off, every seed would otherwise see the same heap addresses.
pub fn shift_heap() {
    // Kept, or a leak checker would blame the program for it.
    static BLOCK: AtomicPtr<c_void> = AtomicPtr::new(null_mut());
    black_box(&BLOCK).store(unsafe { c::malloc(2048 + 16 * constant(b'h', 4096) as usize) }, Relaxed);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn getrandom(buffer: *mut u8, length: usize, _flags: c_uint) -> isize {
    if !buffer.is_null() {
        for start in (0..length).step_by(8) {
            unsafe { buffer.add(start).copy_from(next().to_le_bytes().as_ptr(), (length - start).min(8)) };
        }
    }
    length as isize
}

#[unsafe(no_mangle)]
unsafe extern "C" fn getentropy(buffer: *mut u8, length: usize) -> c_int {
    unsafe { getrandom(buffer, length, 0) };
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn arc4random_buf(buffer: *mut u8, length: usize) {
    unsafe { getrandom(buffer, length, 0) };
}

#[unsafe(no_mangle)]
extern "C" fn arc4random() -> u32 {
    next() as u32
}

#[unsafe(no_mangle)]
extern "C" fn arc4random_uniform(bound: u32) -> u32 {
    (next() % u64::from(bound.max(1))) as u32
}

/// libstdc++'s `std::random_device`, which would ask the processor itself.
#[unsafe(export_name = "_ZNSt13random_device9_M_getvalEv")]
extern "C" fn gnu_random_device(_this: Pointer) -> u32 {
    next() as u32
}

/// libc++'s `std::random_device`, which would read `/dev/urandom`.
#[unsafe(export_name = "_ZNSt3__113random_deviceclEv")]
extern "C" fn llvm_random_device(_this: Pointer) -> u32 {
    next() as u32
}
