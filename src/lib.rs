#![allow(dead_code, unused_imports)]
mod random; mod space; mod time; mod tree; mod actor; mod checks; mod overrides; mod threat; mod leash; mod faction; mod scaling; mod lane; mod spawn;
