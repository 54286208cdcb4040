//! `junit.xml`: a test case for each scene, for a CI server's list of tests.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::diff::{DiffReport, DiffRow};
use super::status::Status;
use crate::output::printable;

type Xml = Writer<Vec<u8>>;

pub fn document(report: &DiffReport) -> io::Result<Vec<u8>> {
    let counts = [report.scenes.len(), report.count(Status::Fail), report.count(Status::Error)];
    let [tests, failures, errors] = counts.map(|count| count.to_string());
    let totals =
        [("name", "harness"), ("tests", &tests), ("failures", &failures), ("errors", &errors)];
    let suite = |xml: &mut Xml| {
        report.scenes.iter().try_for_each(|row| test_case(xml, row))?;
        let conditions = report.conditions();
        xml.create_element("system-out").write_text_content(BytesText::new(&conditions)).map(drop)
    };

    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals).write_inner_content(|xml| {
        xml.create_element("testsuite").with_attributes(totals).write_inner_content(suite).map(drop)
    })?;
    Ok(xml.into_inner())
}

fn test_case(xml: &mut Xml, row: &DiffRow) -> io::Result<()> {
    let name = printable(&row.name);
    let case = xml
        .create_element("testcase")
        .with_attributes([("name", &*name), ("classname", "harness")]);
    let Some(complaint) = row.complaint() else { return case.write_empty().map(drop) };
    let kind = if row.status() == Status::Fail { "failure" } else { "error" };
    let message = ("message", complaint.lines().next().unwrap_or_default());
    let reason = |xml: &mut Xml| {
        let element = xml.create_element(kind).with_attribute(message);
        element.write_text_content(BytesText::new(&complaint)).map(drop)
    };
    case.write_inner_content(reason).map(drop)
}
