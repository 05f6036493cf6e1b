//! XM and S3M files made here, through preparation and then the player.

mod compatibility;
mod damage;
mod fixture;
mod limits;
mod s3m;
mod sequence;
mod storage;
mod xm;
