//! The report's page, in a browser.

mod browser;
mod sections;
mod viewer;

use serde_json::Value;

use self::browser::Browser;
use crate::support::Folder;

// The checks of a test share its browser, which takes longer to start than they do to run.

#[test]
fn the_viewer_works_in_a_browser() {
    let browser = &mut Browser::new();
    viewer::the_views_show_a_failure(browser);
    viewer::the_chosen_pixel_stays_whatever_the_mouse_does(browser);
    viewer::fingers_pan_and_pinch(browser);
    viewer::every_value_is_exact(browser);
}

#[test]
fn the_sections_work_in_a_browser() {
    let (browser, folder) = (&mut Browser::new(), &sections::several_failures());
    sections::each_failure_has_its_account_and_its_command_runs(browser, folder);
    sections::the_overview_sorts_and_keeps_its_place(browser, folder);
    sections::nothing_overlaps_or_runs_off_a_narrow_screen(browser, folder);
    sections::the_worst_unportable_pixel_is_the_furthest_off(browser);
    sections::a_changed_baseline_is_shown_and_names_stay_text(browser);
}

fn open(browser: &mut Browser, folder: &Folder) {
    browser.open(&folder.path("harness-report/index.html"));
    browser.wait_for("$('section #viewer') && $('#place').value");
}

/// The colour on the canvas, some shares of the way across and down it.
fn shown(browser: &mut Browser, [across, down]: [f64; 2]) -> Value {
    browser.value(&format!(
        "const canvas = $('canvas'), copy = new OffscreenCanvas(1, 1).getContext('2d');
        copy.drawImage(canvas, -Math.floor({across} * canvas.width), -Math.floor({down} * canvas.height));
        [...copy.getImageData(0, 0, 1, 1).data.slice(0, 3)]"
    ))
}
