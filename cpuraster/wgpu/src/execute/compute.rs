//! Running a dispatch.

use cpuraster::Dispatcher;
use cpuraster::wgsl::StorageTexture;

use super::bindings::HeldArguments;
use super::loan::lend;
use super::loss::Loss;
use crate::command::{Dispatch, Workgroups};
use crate::resource::Resource;

pub fn dispatch(dispatcher: &Dispatcher, dispatch: &Dispatch) -> Result<(), Loss> {
    let Dispatch { pipeline, arguments, workgroups } = dispatch;
    let workgroups: [u32; 3] = match workgroups {
        Workgroups::Direct(counts) => *counts,
        Workgroups::Indirect(span) => {
            bytemuck::pod_read_unaligned(&span.read()[..size_of::<[u32; 3]>()])
        }
    };
    if workgroups.contains(&0) {
        return Ok(());
    }
    let (shader, held) = (&pipeline.program()?.code, HeldArguments::new(arguments)?);
    lend(&arguments.writable().collect::<Vec<_>>(), |lent| {
        let mut lent = lent.into_iter();
        let mut bindings = held.bindings(|resource| {
            let bytes = lent.next().expect("each that is writable has been lent");
            match resource {
                Resource::WritableTexture(view) => {
                    StorageTexture { format: view.format(), extent: view.size(), bytes }.into()
                }
                _ => bytes.into(),
            }
        });
        dispatcher.dispatch(shader, &mut bindings, workgroups)
    })?;
    arguments.mark_written();
    Ok(())
}
