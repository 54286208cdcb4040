//! A winit program.

use std::error::Error;
use std::sync::Arc;

use winit::application::ApplicationHandler;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use crate::gpu::{Gpu, SIZE};
use crate::pictures::triangles;

struct Application {
    gpu: Gpu,
    shown: Option<(Arc<Window>, wgpu::Surface<'static>)>,
}

pub fn show(gpu: Gpu) -> Result<(), Box<dyn Error>> {
    Ok(EventLoop::new()?.run_app(&mut Application { gpu, shown: None })?)
}

impl ApplicationHandler for Application {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let attributes = Window::default_attributes()
            .with_position(PhysicalPosition::new(0, 0))
            .with_inner_size(PhysicalSize::<u32>::from(SIZE));
        let window = Arc::new(events.create_window(attributes).unwrap());
        self.shown = Some((window.clone(), self.gpu.instance.create_surface(window).unwrap()));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let (gpu, Some((window, surface))) = (&self.gpu, &self.shown) else { return };
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::RedrawRequested => {
                let PhysicalSize { width, height } = window.inner_size();
                surface.configure(
                    &gpu.device,
                    &surface.get_default_config(&gpu.adapter, width, height).unwrap(),
                );
                let wgpu::CurrentSurfaceTexture::Success(frame) = surface.get_current_texture()
                else {
                    panic!("the window gives no frame");
                };
                triangles::draw(gpu, &frame.texture.create_view(&Default::default()));
                gpu.queue.present(frame);
                println!("presented");
            }
            _ => {}
        }
    }
}
