//! A QEMU plugin that counts cycles by the timings in the CPU's manual.
//!
//! Its arguments are `model=NAME` and `limit=CYCLES`, and `pause=on` for a run that presses keys.
//! `watch=CYCLES:LIMIT:TOP` has it watch a game and its stack. It works in QEMU's working folder:
//!
//! | Name | Use |
//! |---|---|
//! | file `cycles` | The count, as a little-endian `u64`, fresh at each of the guest's semihosting calls |
//! | file `stop` | Once this exists, QEMU ends at the next such call |
//! | file `profile` | At the end, a line of `address cycles runs` for each translated instruction |
//! | line `limit` | Printed as QEMU ends because the count has passed the limit |
//! | line `paused` | With `pause=on`, the CPU waits for a line on standard input: the interrupts until the next pause |
//! | line `sample CYCLES ADDRESS` | With `watch`, where the CPU is, every so many cycles |
//! | line `stack POINTER ADDRESS LINK` | With `watch`, a store to the stack that is the deepest yet. Beyond `LIMIT`, the CPU all but stops |
#![cfg(unix)]

mod counter;
mod models;
mod pause;
mod qemu;
mod watch;
