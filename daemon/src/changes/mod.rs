//! The one way to change the holes, and to tell tabs and the layers above of it.

mod database;
mod feed;
mod wire;
mod write;

pub use self::{
    database::Database,
    feed::{Dismissal, Published, Wakes},
    write::Write,
};
