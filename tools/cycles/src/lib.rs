//! A QEMU plugin that counts cycles by the timings in the CPU's manual.
//!
//! Its arguments are `model=NAME` and `limit=CYCLES`. It works in QEMU's working folder:
//!
//! | Name | Use |
//! |---|---|
//! | file `cycles` | The count, as a little-endian `u64`, fresh at each of the guest's semihosting calls |
//! | file `stop` | Once this exists, QEMU ends at the next such call |
//! | file `profile` | At the end, a line of `address cycles runs` for each translated instruction |
//! | line `limit` | Printed as QEMU ends because the count has passed the limit |
#![cfg(unix)]

mod counter;
mod models;
mod qemu;
