{% from "question.typ" import pages, question, who %}
{% set header = sheet.header %}
{% set say = phrases("sheet", header.language) %}
{% include "preamble.typ" without context +%}
{{ pages(header) }}

{% if sheet.cover %}
{% set cover = sheet.cover %}
#v(2cm)
#masthead({{ header.title }})
#align(center, block(above: 2.2em, below: 2.5em, grid(
  columns: 2,
  gutter: 1em,
  align: (right, left),
{% if cover.date %}
  text(fill: faint, {{ say.cover.date }}), {{ cover.date }},
{% endif %}
{% if cover.minutes %}
  text(fill: faint, {{ say.cover.time }}), {{ say.cover.minutes.format(minutes=cover.minutes) }},
{% endif %}
  text(fill: faint, {{ say.cover.total_marks }}), {{ sheet.marks }},
)))
{{ who(header) }}
{% if cover.instructions or sheet.rule %}
#heading(level: 2, {{ say.cover.instructions }})
#enum({% for instruction in (cover.instructions + (sheet.rule,))|select %}[#{{ instruction }}], {% endfor %})
{% endif %}
#v(2em)
#align(center, table(
  columns: (3cm,) * 3,
  align: center,
  inset: 0.7em,
  stroke: 0.4pt,
  table.header(..({{ say.cover.question }}, {{ say.cover.out_of }}, {{ say.cover.score }}).map(strong)),
{% for each in sheet.questions %}
  str({{ each.number }}), {{ each.marks }}, none,
{% endfor %}
  strong({{ say.cover.total }}), strong({{ sheet.marks }}), none,
))
#v(1fr)
#align(center, strong({{ say.cover.turn }}))
#v(1cm)
#pagebreak()
{% else %}
#masthead({{ header.title }})
{{ who(header) }}
{% if sheet.rule %}
#aside({{ sheet.rule }})
{% endif %}
{% endif %}
{% if qr_code is defined %}
{% set scan = phrases("web", header.language)["sheet"]["scan"] %}
#grid(
  columns: (1fr, auto), column-gutter: 1em, align: horizon + right,
  aside({{ scan }}), image(bytes({{ qr_code }}), width: 2.6cm, alt: {{ scan }}),
)
{% endif %}

{% for each in sheet.questions %}
{{ question(each) }}
{% endfor %}
