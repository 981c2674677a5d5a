// The index that enrichment searches.

CREATE FULLTEXT INDEX news_text IF NOT EXISTS FOR (n:News) ON EACH [n.title, n.text, n.day]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}}
