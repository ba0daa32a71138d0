//! Rebuilds the crate when a built-in rule or pattern is added.

fn main() {
    println!("cargo::rerun-if-changed=rules");
    println!("cargo::rerun-if-changed=patterns");
}
