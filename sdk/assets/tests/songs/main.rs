//! XM and S3M files made here, through preparation and then the player.

mod bench;
mod damage;
mod habits;
mod s3m;
mod script;
mod sequence;
mod storage;
mod xm;
