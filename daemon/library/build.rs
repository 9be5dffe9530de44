fn main() {
    // `sqlx_macros::migrate!` does not notice a new file by itself.
    println!("cargo::rerun-if-changed=../../migrations/library");
    println!("cargo::rerun-if-changed=../../migrations/library_postgres");
}
