//! XM, S3M and IT files made here, through preparation and then the player.

mod compatibility;
mod damage;
mod fixture;
mod it;
mod it_file;
mod it_filter;
mod level;
mod limits;
mod maxmod;
mod released;
mod resampling;
mod s3m;
mod sequence;
mod storage;
mod xm;
