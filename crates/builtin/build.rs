//! `include_dir!` does not notice new files by itself.

fn main() {
    for folder in ["rules", "patterns", "scripts"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
