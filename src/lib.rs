#![allow(dead_code, unused_imports)]
mod random; mod space; mod time; mod tree;
