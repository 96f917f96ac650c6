<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% for category, questions in categories %}
<question type="category"><category><text>$course$/top/{{ category }}</text></category></question>
{% for name, page, solution in questions %}
<question type="cloze">
<name><text>{{ name }}</text></name>
<questiontext format="html"><text>{{ page|cdata }}</text></questiontext>
<generalfeedback format="html"><text>{{ solution|cdata }}</text></generalfeedback>
<penalty>0</penalty>
</question>
{% endfor %}
{% endfor %}
</quiz>
