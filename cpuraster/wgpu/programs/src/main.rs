//! Draws with other people's wgpu libraries, on cpuraster or on the machine's Vulkan driver.
//!
//! - `programs cpuraster|vulkan PICTURE FILE.png` saves a picture.
//! - `programs cpuraster|vulkan window` shows the triangles in a window, and prints a line for each frame.

mod gpu;
mod pictures;
mod window;

use std::error::Error;

use gpu::Gpu;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let instance = match arguments.first() {
        Some(&"cpuraster") => cpuraster_wgpu::v30::instance(),
        Some(&"vulkan") => wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends: wgpu::Backends::VULKAN,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        }),
        _ => return Err("say `cpuraster` or `vulkan`".into()),
    };
    let gpu = Gpu::new(instance)?;
    match arguments[1..] {
        ["window"] => window::show(gpu),
        [name, file] => {
            Ok(pictures::named(name).ok_or("there is no such picture")?(&gpu).save(file)?)
        }
        _ => Err("say `window`, or a picture and a file".into()),
    }
}
