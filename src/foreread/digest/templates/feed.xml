{% import "parts.html" as parts %}
<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{ feed_id.urn }}</id>
<title>foreread for {{ digests[0].reader }}</title>
<subtitle>{{ digests[0].notes | join(" ") or "New papers, and the topics they lead to" }}</subtitle>
<updated>{{ digests[0].made_at }}</updated>
<author><name>foreread</name></author>
{% if address %}<link rel="self" href="{{ address }}"/>
{% endif %}
{% for digest in digests %}
{% for paper in digest.papers %}
<entry>
<id>{{ uuid5(feed_id, "paper " + paper.id).urn }}</id>
<title>{{ paper.title }}</title>
<updated>{{ digest.made_at }}</updated>
{% if paper.link %}<link href="{{ paper.link }}"/>
{% endif %}
<content type="html">{{ parts.paper(paper) | forceescape }}</content>
</entry>
{% endfor %}
{% if digest.papers and (digest.concepts or digest.notes) %}
<entry>
<id>{{ uuid5(feed_id, "forecast " + digest.papers[0].id).urn }}</id>
<title>Your forecast of {{ digest.made_at[:10] }}</title>
<updated>{{ digest.made_at }}</updated>
<content type="html">{{ (parts.notes(digest) + parts.forecast(digest)) | forceescape }}</content>
</entry>
{% endif %}
{% endfor %}
</feed>
