//! The page around the viewer: accounts of failures, the overview, and going between them.

use harness::faults::Fault;
use harness::report::{DiffReport, DiffRow, ReportFolder};
use harness::texmath::glam::UVec2;
use harness::{Check, Finding};
use serde_json::json;

use super::browser::{Browser, LAPTOP};
use super::{open, shown};
use crate::support::{Folder, HOSTILE, assert_holds, run, scene_text};

const LONG_PATH: &str = "a/folder/with/a/name/that/is/far/too/long/to/be/shown/whole/wall.toml";

/// Its `pow` decides every pixel on the left, and by more towards the top.
const UNPORTABLE: &str = "@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    let glow = pow(uv.x - 0.5, 2.0); // <b>`as typed`</b>
    return vec4f(vec3f(glow * pow(1.0 - uv.y, 8.0)), 1.0);
}";

/// A report of two scenes with a fault, an unportable shader, a missing file, and then enough
/// passes for the overview to scroll.
pub fn several_failures() -> Folder {
    let folder = Folder::new();
    folder.write(LONG_PATH, scene_text("cobblestone"));
    folder.write("e.wgsl", UNPORTABLE);
    let mut report = DiffReport::from(faulty("checker"));
    let path = |name: &str| folder.path(name).display().to_string();
    report.scenes.push(faulty(&path(LONG_PATH)).into());
    report.scenes.push(Check::new(path("e.wgsl")).size(160, 90).run().unwrap().into());
    report.scenes.push(DiffRow::error("lost.toml", UVec2::ONE, "no `such` file".into()));
    let pass = DiffRow::from(Check::new("koch").size(16, 9).timed(1).run().unwrap());
    report.scenes.extend(vec![pass; 30]);
    let files = ReportFolder::prepare(&folder.path("harness-report")).unwrap();
    files.write(&report).unwrap();
    folder
}

fn faulty(scene: &str) -> Finding {
    let fault = Fault::named("half-texel").unwrap();
    Check::new(scene).size(160, 90).inject(fault).timed(1).run().unwrap()
}

fn go_to_next_scene(browser: &mut Browser, id: &str) {
    browser.press("j");
    browser.wait_for(&format!("$('{id} #viewer')"));
}

pub fn each_failure_has_its_account_and_its_command_runs(browser: &mut Browser, folder: &Folder) {
    open(browser, folder);
    browser.press("PageDown");
    browser.wait_for("scrollY > 100");

    let scenes = [
        ("#scene-1", "checker", "unexplained"),
        ("#scene-2", "wall.toml", "unexplained"),
        ("#scene-3", "e.wgsl", "unportable"),
    ];
    for (id, name, cause) in scenes {
        if id != "#scene-1" {
            go_to_next_scene(browser, id);
            browser.check(&format!("box('{id} .legend button').bottom < innerHeight"));
        }
        assert_holds(browser.value("document.title").as_str().unwrap(), &[name]);
        assert_holds(&browser.text(&format!("{id} .legend button")), &[cause]);
        browser.check(&format!("!$$('{id} .legend span').some((it) => it.textContent === '0')"));

        let button = format!("{id} .command button");
        browser.click(&button);
        browser.wait_for(&format!("$('{button}').textContent === 'Copied'"));
        let command = browser.value("navigator.clipboard.readText()");
        let history = folder.paste(command.as_str().unwrap(), 1).stdout;
        browser.press("w");
        assert_holds(&history, &[name, &format!("pixel ({})", browser.text("#place"))]);

        browser.click(&format!("{id} summary"));
        browser.check(&format!("$('{id} .history').scrollWidth <= $('{id} .history').clientWidth"));
        let permitted = history.lines().find(|line| line.starts_with("  permitted")).unwrap();
        let permitted = Vec::from_iter(permitted.split_whitespace()).join(" ");
        assert_holds(
            &browser.text(&format!("{id} .history")),
            &["barycentrics", "CPU depth GPU depth", &permitted],
        );
        browser.screenshot(&format!("history-{}", &id[1..]), "light");
    }
    browser.check("$('#scene-1 .outside').textContent.endsWith('<- outside')");
    browser.wait_for("$$('.command button').every((it) => it.textContent === 'Copy')");

    assert_eq!(
        browser.text("#scene-3 .quote"),
        "2 let glow = pow(uv.x - 0.5, 2.0); // <b>`as typed`</b>"
    );
    browser.check("$('#scene-3 p code').textContent === 'pow' && !$$('#scene-3 p').some((it) => it.textContent.includes('`'))");
    browser.assert_quiet();
}

/// The shader's pixels are all as the CPU's but for two that are changed here, by 3 and by more.
pub fn the_worst_unportable_pixel_is_the_furthest_off(browser: &mut Browser) {
    let folder = Folder::new();
    folder.write("e.wgsl", UNPORTABLE);
    folder.run("render e.wgsl --size 64x36 -o mine.png", 0);
    let mut picture = folder.picture("mine.png");
    picture[(3, 1)].0[0] ^= 128;
    picture[(16, 4)].0[0] ^= 3;
    picture.save(folder.path("mine.png")).unwrap();
    let printed = folder.run("e.wgsl --image mine.png", 1).stdout;
    assert_holds(&printed, &["harness explain e.wgsl 3 1 ", "\n      2 | let glow = pow("]);
    open(browser, &folder);
    browser.click("#worst");
    assert_eq!(browser.text("#place"), "3, 1");
}

pub fn the_overview_sorts_and_keeps_its_place(browser: &mut Browser, folder: &Folder) {
    open(browser, folder);
    browser.click("nav a");
    browser.wait_for("!$('#overview').hidden");
    browser.screenshot("overview", "dark");
    browser.check("$('.scenes').offsetWidth <= $('.wide').clientWidth");
    for list in ["nav", ".scenes"] {
        browser.check(&format!("const file = $('{list} [title$=\"wall.toml\"] b'); file.textContent === 'wall.toml' && file.scrollWidth <= file.clientWidth"));
    }
    let mut sorted = |column: u32| {
        browser.click(&format!(".scenes th:nth-child({column}) button"));
        browser.value("[...new Set($$('.scenes tbody b').map((it) => it.textContent))]")
    };
    assert_eq!(sorted(1), json!(["checker", "e.wgsl", "koch", "lost.toml", "wall.toml"]));
    assert_eq!(sorted(1), json!(["wall.toml", "lost.toml", "koch", "e.wgsl", "checker"]));
    assert_eq!(sorted(2).as_array().unwrap()[3..], ["lost.toml", "koch"]);
    for _ in 0..2 {
        assert_eq!(sorted(8)[4], "lost.toml", "a scene with no figure comes last either way");
    }
    browser.check("$$('.scenes tbody td:nth-child(8)').map((it) => +it.textContent).every((it, at, all) => !at || it >= all[at - 1])");

    browser.value("scrollTo(0, 300)");
    let link = ".scenes tbody tr:nth-child(15) a";
    browser.click(link);
    browser.wait_for("$('#overview').hidden && scrollY === 0");
    browser.value("history.back()");
    browser.wait_for("!$('#overview').hidden && scrollY === 300");
}

pub fn nothing_overlaps_or_runs_off_a_narrow_screen(browser: &mut Browser, folder: &Folder) {
    for size in [LAPTOP, [390, 844], [320, 568]] {
        browser.resize(size);
        open(browser, folder);
        let places = ["1", "2", "3", "4"].map(|key| {
            browser.press(key);
            browser.value("[box('canvas').y - box('#viewer').y, box('canvas').height]")
        });
        assert!(places.iter().all(|it| *it == places[0]), "{size:?}: {places:?}");
        browser.check(
            "$$('#scene-1 .columns').flatMap((it) => [':scope > div > span', ':scope > div > div > span'].map((row) => [...it.querySelectorAll(row)]))
                .map((row) => row.map(box).filter((it) => it.width))
                .every((row) => row.every((it, at) => !at || it.left >= row[at - 1].right + 1))",
        );
        for id in ["overview", "scene-2", "scene-3", "scene-4", "scene-1"] {
            browser.value(&format!(
                "location.hash = '{id}'; $$('details').forEach((it) => {{ it.open = true; }})"
            ));
            browser.wait_for(&format!("!$('#{id}').hidden"));
            browser.check(&format!("document.documentElement.scrollWidth <= {}", size[0]));
            if id == "overview" {
                browser.check("$$('.scenes td:nth-child(2)').every((it) => box(it).right <= box('.wide').right)");
            }
        }
        // No flag of a command is split over two lines.
        browser.check("const flags = $$('#scene-1 .command span').filter((it) => it.textContent.startsWith('--'));
            flags.length > 0 && flags.every((it) => box(it).height < 25)");
    }
    browser.screenshot("narrow", "dark");
    browser.value("$('#scene-1 .history').focus()");
    browser.press("ArrowRight");
    browser.wait_for("$('#scene-1 .history').scrollLeft > 0");
    browser.resize(LAPTOP);

    for scheme in ["light", "dark"] {
        browser.screenshot(&format!("badge-{scheme}"), scheme);
        // WCAG's contrast ratio, of which it asks 4.5.
        browser.check(
            "const luminance = (color) => color.match(/[\\d.]+/g).map((it) => ((it / 255 + 0.055) / 1.055) ** 2.4)
                .reduce((sum, it, at) => sum + it * [0.2126, 0.7152, 0.0722][at], 0.05);
            $$('.badge').map((it) => getComputedStyle(it)).map((it) => luminance(it.color) / luminance(it.backgroundColor))
                .every((ratio) => Math.max(ratio, 1 / ratio) >= 4.5)",
        );
    }
}

pub fn a_changed_baseline_is_shown_and_names_stay_text(browser: &mut Browser) {
    let folder = Folder::new();
    let diff = |more: &str, status| {
        let line = format!("--size 160x90 --baseline base {more}");
        run(folder.command(&line).args(["koch", HOSTILE]), status);
    };
    folder.write(HOSTILE, scene_text("checker"));
    folder.write("broken.toml", "</pre></script><script>console.log(1)</script>");
    diff("--bless", 0);
    folder.write(HOSTILE, scene_text("edges"));
    diff("broken.toml", 2);
    open(browser, &folder);
    browser.screenshot("baseline", "light");

    assert_eq!([browser.text("#left-name"), browser.text("#right-name")], ["Baseline", "CPU"]);
    let before = Check::new("checker").size(160, 90).run().unwrap().verdict.reference;
    let place = browser.text("#place");
    let (x, y) = place.split_once(", ").unwrap();
    let pixel = UVec2::new(x.parse().unwrap(), y.parse().unwrap());
    let red = before.codes(pixel)[0];
    assert_holds(&browser.text("#readout"), &[&format!("R {red} ")]);

    // The views are of the baseline, until the GPU's frame or a cause is asked for.
    let after = Check::new("edges").size(160, 90).run().unwrap().verdict.reference;
    let [old, new] = [&before, &after].map(|frame| frame.codes(UVec2::new(80, 45)));
    browser.value("$('#gain').value = 0");
    ["w", "0", "3"].iter().for_each(|key| browser.press(key));
    let difference = [0, 1, 2].map(|channel| old[channel].abs_diff(new[channel]));
    assert_eq!(shown(browser, [0.503, 0.505]), json!(difference));
    assert_eq!(browser.text("#left-name"), "|CPU − Baseline| × 1");
    assert_holds(&browser.text("#sought"), &[" changed"]);
    browser.press("2");
    browser.wait_for("$('#left-name').textContent === 'Baseline' && !$('#right-name').textContent");
    browser.press("4");
    browser.check("$('[value=judged]').ariaPressed === 'true'");
    browser.click("[value=baseline]");
    assert_eq!([browser.text("#left-name"), browser.text("#place")], ["Baseline", &place]);

    let names =
        browser.value("[...document.querySelectorAll('nav b')].map((it) => it.textContent)");
    assert_eq!(names, json!(["Overview", HOSTILE, "broken.toml", "koch"]));
    assert_eq!(browser.value("[document.images.length, document.scripts.length]"), json!([0, 3]));
    browser.press("j");
    browser.wait_for("!$('#scene-2').hidden");
    assert_holds(&browser.text("#scene-2"), &["</pre></script><script>"]);
    browser.click("nav a");
    browser.wait_for("!$('#overview').hidden");
    browser.assert_quiet();
}
