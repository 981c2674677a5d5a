// The index that the thesis method searches.

CREATE FULLTEXT INDEX articles_text IF NOT EXISTS FOR (n:Article) ON EACH [n.title, n.text]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}}
