{%- let tests = report.scenes.len() -%}
{%- let failures = report.count(Status::Fail) -%}
{%- let errors = report.count(Status::Error) -%}
<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="harness" tests="{{ tests }}" failures="{{ failures }}" errors="{{ errors }}">
  <testsuite name="harness" tests="{{ tests }}" failures="{{ failures }}" errors="{{ errors }}">
  {%- for row in report.scenes %}
    <testcase name="{{ self::printable(row.name) }}" classname="harness"
    {%- if let Some(complaint) = row.complaint() %}>
      {%- let kind = self::element(row.status()) %}
      <{{ kind }} message="{{ complaint.lines().next().unwrap_or_default() }}">{{ complaint }}</{{ kind }}>
    </testcase>
    {%- else %}/>{% endif %}
  {%- endfor %}
    <system-out>{{ report.conditions() }}</system-out>
  </testsuite>
</testsuites>
