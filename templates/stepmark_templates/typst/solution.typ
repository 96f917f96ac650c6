{% from "question.typ" import pages, who %}
{% import "worked.typ" as worked %}
{% set header = solution.header %}
{% include "preamble.typ" without context +%}
{{ pages(header) }}

#masthead({{ header.title }}, subtitle: {{ phrases("sheet", header.language).solution["title"] }})
{{ who(header) }}

{% for each in solution.questions %}
{{ worked.solution(each) }}
{% endfor %}
