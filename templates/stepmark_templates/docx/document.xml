<?xml version="1.0" encoding="UTF-8"?>
{# Lengths are in twentieths of a point. The styles' tab stops are set for text 9410 wide. #}
{% set width, height = {"a4": (11906, 16838), "letter": (12240, 15840)}[paper] %}
{% set side = (width - 9410) // 2 %}
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
<w:body>
{{ body|safe }}
<w:sectPr>
  <w:footerReference w:type="default" r:id="footer"/>
  <w:pgSz w:w="{{ width }}" w:h="{{ height }}"/>
  <w:pgMar w:top="1247" w:right="{{ side }}" w:bottom="1247" w:left="{{ side }}" w:header="720" w:footer="720" w:gutter="0"/>
</w:sectPr>
</w:body>
</w:document>
