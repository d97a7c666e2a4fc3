//! The library that `--pin-random` preloads into a solver. It stands in for the C library's clocks
//! and sources of entropy, and derives both from the seed in `TOOLKIT_PIN_SEED`.
//!
//! It is a crate of its own, which `build.rs` compiles with `--cfg embedded`, without `std` and
//! without dependencies. Every exported function keeps the contract of the C function that it
//! replaces, and that contract is what makes its `unsafe` blocks sound.

#![cfg(all(target_os = "linux", target_pointer_width = "64"))]
#![cfg_attr(embedded, no_std)]

/// The function that this library hides, as a pointer of the given type.
macro_rules! hidden {
    ($name:ident: fn($($kind:ty),*) -> $result:ty) => {{
        static FOUND: $crate::c::Hidden = $crate::c::Hidden::new(concat!(stringify!($name), "\0"));
        core::mem::transmute::<$crate::c::Pointer, unsafe extern "C" fn($($kind),*) -> $result>(FOUND.address())
    }};
}

mod c;
mod clocks;
mod entropy;
mod notes;
mod waits;

#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = on_load;

extern "C" fn on_load() {
    let errno = c::errno();
    // First, or the program would reuse memory from before the shift that `announce` has freed.
    entropy::shift_heap();
    notes::announce();
    c::set_errno(errno);
}

#[cfg(embedded)]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe { c::abort() }
}
