CREATE TABLE formscout_version ( version_num VARCHAR(32) NOT NULL, CONSTRAINT formscout_version_pkc PRIMARY KEY (version_num) );
INSERT INTO formscout_version (version_num) VALUES
  ('0008');
CREATE TABLE forms ( id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, site TEXT NOT NULL, fingerprint TEXT NOT NULL, alias TEXT, former_fingerprint TEXT, page_url TEXT NOT NULL, etag TEXT, last_modified TEXT, first_crawl_id INTEGER, crawl_id INTEGER, first_seen DATETIME NOT NULL, last_seen DATETIME NOT NULL, gone_at DATETIME, found_topic TEXT, found_topics JSON NOT NULL, correction TEXT, corrected_topic TEXT, wrong_topics JSON, corrected_at DATETIME, robots_allowed BOOLEAN NOT NULL, probe_works BOOLEAN, probe_detail TEXT, probed_at DATETIME, topic TEXT, status TEXT NOT NULL, obstacle TEXT, CONSTRAINT uq_forms_site_fingerprint UNIQUE (site, fingerprint) );
INSERT INTO forms (id, site, fingerprint, alias, former_fingerprint, page_url, etag, last_modified, first_crawl_id, crawl_id, first_seen, last_seen, gone_at, found_topic, found_topics, correction, corrected_topic, wrong_topics, corrected_at, robots_allowed, probe_works, probe_detail, probed_at, topic, status, obstacle) VALUES
  (1, 'books.test', 'd80971256043ebfd0e6c', NULL, NULL, 'http://books.test/advanced', NULL, NULL, 1, 2, '2026-12-27 12:19:10.470943', '2026-12-27 12:19:14.897070', NULL, 'books', '["books"]', NULL, NULL, NULL, NULL, 1, 1, 'A query gave records.', '2026-12-27 12:19:30.087036', 'books', 'live', NULL),
  (2, 'books.test', 'd763b864d73863848c82', NULL, NULL, 'http://books.test/maps', NULL, NULL, 1, 1, '2026-12-27 12:19:10.486432', '2026-12-27 12:19:10.486432', '2026-12-27 12:19:14.908417', 'books', '["books"]', 'wrong-topic', 'scholarly', '["books"]', '2026-12-27 12:19:27.907235', 1, NULL, NULL, NULL, 'scholarly', 'gone', 'gone'),
  (3, 'books.test', 'd0256e92e36690afe25e', NULL, NULL, 'http://books.test/stock', NULL, NULL, 1, 2, '2026-12-27 12:19:10.489257', '2026-12-27 12:19:14.884330', NULL, 'books', '["books"]', 'not-relevant', NULL, NULL, '2026-12-27 12:19:26.598053', 1, NULL, NULL, NULL, 'books', 'not-relevant', NULL),
  (5, 'vintner.test', 'd197042c689119aef125', NULL, NULL, 'http://vintner.test/', NULL, NULL, 4, 4, '2026-12-27 12:19:24.550427', '2026-12-27 12:19:24.550427', NULL, 'wines', '["wines"]', NULL, NULL, NULL, NULL, 1, NULL, NULL, NULL, 'wines', 'live', NULL),
  (6, 'vintner.test', '1750575bd9d58e1760ae', NULL, NULL, 'http://vintner.test/advanced', NULL, NULL, 4, 4, '2026-12-27 12:19:24.566438', '2026-12-27 12:19:24.566438', NULL, 'wines', '["wines"]', NULL, NULL, NULL, NULL, 1, NULL, NULL, NULL, 'wines', 'live', NULL),
  (7, 'cellar.test', '2e5e0696b5ef6a615ece', NULL, NULL, 'http://cellar.test/', NULL, NULL, 4, 4, '2026-12-27 12:19:24.601942', '2026-12-27 12:19:24.601942', NULL, 'wines', '["wines"]', NULL, NULL, NULL, NULL, 1, NULL, NULL, NULL, 'wines', 'live', NULL);
CREATE INDEX ix_forms_corrected_at ON forms (corrected_at);
CREATE TABLE form_details ( form_id INTEGER NOT NULL, title TEXT NOT NULL, reason TEXT NOT NULL, trail JSON NOT NULL, noindex BOOLEAN NOT NULL, reading JSON NOT NULL, CONSTRAINT pk_form_details PRIMARY KEY (form_id), CONSTRAINT fk_form_details_form_id FOREIGN KEY(form_id) REFERENCES forms (id) ON DELETE CASCADE );
INSERT INTO form_details (form_id, title, reason, trail, noindex, reading) VALUES
  (1, 'Advanced book search', 'its attributes fit books: author, title, isbn', '["http://books.test/search", "http://books.test/advanced"]', 0, '{"form": {"kind": "form", "index": 0, "page_url": "http://books.test/advanced", "fingerprint": "d80971256043ebfd0e6c", "fields": [{"name": "author", "type": "text", "label": "Author", "value": "", "options": [], "id": "", "placeholder": "", "group": "", "required": false, "disabled": false, "multiple": false, "searches": true, "dirname": ""}, {"name": "title", "type": "text", "label": "Title", "value": "", "options": [], "id": "", "placeholder": "", "group": "", "required": false, "disabled": false, "multiple": false, "searches": true, "dirname": ""}, {"name": "isbn", "type": "text", "label": "ISBN", "value": "", "options": [], "id": "", "placeholder": "", "group": "", "required": false, "disabled": false, "multiple": false, "searches": true, "dirname": ""}, {"name": null, "type": "submit", "label": "Search", "value": "", "options": [], "id": "", "placeholder": "", "group": "", "required": false, "disabled": false, "multiple": false, "searches": true, "dirname": ""}], "request": {"method": "GET", "url": "http://books.test/find?author=&title=&isbn=", "body": null, "content_type": null}, "action": "http://books.test/find", "charset": "utf-8", "heading": "Advanced book search", "search_probability": 1.0, "searchable": true, "needs_browser": false, "postback": "", "alias": ""}, "attributes": [{"name": "author", "fields": ["author"], "type": "text", "parts": [""], "options": [], "required": false, "programmer_view": ["author"], "user_view": ["author"], "reconciled": "the user sees \"author\" and the programmer wrote \"author\""}, {"name": "title", "fields": ["title"], "type": "text", "parts": [""], "options": [], "required": false, "programmer_view": ["title"], "user_view": ["title"], "reconciled": "the user sees \"title\" and the programmer wrote \"title\""}, {"name": "isbn", "fields": ["isbn"], "type": "text", "parts": [""], "options": [], "required": false, "programmer_view": ["isbn"], "user_view": ["isbn"], "reconciled": "the user sees \"isbn\" and the programmer wrote \"isbn\""}], "topic": "books"}'),
  (2, 'Atlases', 'its attributes fit books: publisher, subject', '["http://books.test/", "http://books.test/maps"]', 0, '{"form": {"kind": "form", "index": 0, "page_url": "http://books.test/maps", "fingerprint": "d763b864d73863848c82", "fields": [{"name": "publisher", "type": "text", "label": "Publisher", "value": "", "options": [], "id": "", "placeholder": "", "group": "", "required": false, "disabled": false, "multiple": false, "searches": true, "dirname": ""}, {"name": "subject", "type": "text", "label": "Subject", "value": "", "options": [], "id": "", "placeholder": "", "group": "", "required": false, "disabled": false, "multiple": false, "searches": true, "dirname": ""}, {"name": null, "type": "submit", "label": "Search", "value": "", "options": [], "id": "", "placeholder": "", "group": "", "required": false, "disabled": false, "multiple": false, "searches": true, "dirname": ""}], "request": {"method": "GET", "url": "http://books.test/atlases?publisher=&subject=", "body": null, "content_type": null}, "action": "http://books.test/atlases", "charset": "utf-8", "heading": "Atlases", "search_probability": 0.9996, "searchable": true, "needs_browser": false, "postback": "", "alias": ""}, "attributes": [{"name": "publisher", "fields": ["publisher"], "type": "text", "parts": [""], "options": [], "required": false, "programmer_view": ["publisher"], "user_view": ["publisher"], "reconciled": "the user sees \"publisher\" and the programmer wrote \"publisher\""}, {"name": "subject", "fields": ["subject"], "type": "text", "parts": [""], "options": [], "required": false, "programmer_view": ["subject"], "user_view": ["subject"], "reconciled": "the user sees \"subject\" and the programmer wrote \"subject\""}], "topic": "books"}'),
  (3, 'Stock', 'its attributes fit books: isbn, format', '["http://books.test/", "http://books.test/stock"]', 0, '{"form": {"kind": "form", "index": 0, "page_url": "http://books.test/stock", "fingerprint": "d0256e92e36690afe25e", "fields": [{"name": "isbn", "type": "text", "label": "ISBN", "value": "", "options": [], "id": "", "placeholder": "", "group": "", "required": false, "disabled": false, "multiple": false, "searches": true, "dirname": ""}, {"name": "binding", "type": "text", "label": "Binding", "value": "", "options": [], "id": "", "placeholder": "", "group": "", "required": false, "disabled": false, "multiple": false, "searches": true, "dirname": ""}, {"name": null, "type": "submit", "label": "Search", "value": "", "options": [], "id": "", "placeholder": "", "group": "", "required": false, "disabled": false, "multiple": false, "searches": true, "dirname": ""}], "request": {"method": "GET", "url": "http://books.test/stockroom?isbn=&binding=", "body": null, "content_type": null}, "action": "http://books.test/stockroom", "charset": "utf-8", "heading": "Stock", "search_probability": 0.9995, "searchable": true, "needs_browser": false, "postback": "", "alias": ""}, "attributes": [{"name": "isbn", "fields": ["isbn"], "type": "text", "parts": [""], "options": [], "required": false, "programmer_view": ["isbn"], "user_view": ["isbn"], "reconciled": "the user sees \"isbn\" and the programmer wrote \"isbn\""}, {"name": "format", "fields": ["binding"], "type": "text", "parts": [""], "options": [], "required": false, "programmer_view": ["binding"], "user_view": ["binding"], "reconciled": "the user sees \"binding\" and the programmer wrote \"binding\""}], "topic": "books"}'),
  (5, 'Wines', 'its attributes fit wines: grape', '["http://directory.test/", "http://vintner.test/"]', 0, '{"form": {"kind": "form", "index": 0, "page_url": "http://vintner.test/", "fingerprint": "d197042c689119aef125", "fields": [{"name": "grape", "type": "text", "label": "Grape", "value": "", "options": [], "id": "", "placeholder": "", "group": "", "required": false, "disabled": false, "multiple": false, "searches": true, "dirname": ""}, {"name": null, "type": "submit", "label": "Search", "value": "", "options": [], "id": "", "placeholder": "", "group": "", "required": false, "disabled": false, "multiple": false, "searches": true, "dirname": ""}], "request": {"method": "GET", "url": "http://vintner.test/quick?grape=", "body": null, "content_type": null}, "action": "http://vintner.test/quick", "charset": "utf-8", "heading": "Wines", "search_probability": 0.9974, "searchable": true, "needs_browser": false, "postback": "", "alias": ""}, "attributes": [{"name": "grape", "fields": ["grape"], "type": "text", "parts": [""], "options": [], "required": false, "programmer_view": ["grape"], "user_view": ["grape"], "reconciled": "the user sees \"grape\" and the programmer wrote \"grape\""}], "topic": "wines"}'),
  (6, 'Advanced search', 'its attributes fit wines: grape, vintage', '["http://directory.test/", "http://vintner.test/", "http://vintner.test/list", "http://vintner.test/search", "http://vintner.test/advanced"]', 0, '{"form": {"kind": "form", "index": 0, "page_url": "http://vintner.test/advanced", "fingerprint": "1750575bd9d58e1760ae", "fields": [{"name": "grape", "type": "text", "label": "Grape", "value": "", "options": [], "id": "", "placeholder": "", "group": "", "required": false, "disabled": false, "multiple": false, "searches": true, "dirname": ""}, {"name": "vintage", "type": "text", "label": "Vintage", "value": "", "options": [], "id": "", "placeholder": "", "group": "", "required": false, "disabled": false, "multiple": false, "searches": true, "dirname": ""}, {"name": null, "type": "submit", "label": "Search", "value": "", "options": [], "id": "", "placeholder": "", "group": "", "required": false, "disabled": false, "multiple": false, "searches": true, "dirname": ""}], "request": {"method": "GET", "url": "http://vintner.test/find?grape=&vintage=", "body": null, "content_type": null}, "action": "http://vintner.test/find", "charset": "utf-8", "heading": "Advanced search", "search_probability": 0.9999, "searchable": true, "needs_browser": false, "postback": "", "alias": ""}, "attributes": [{"name": "grape", "fields": ["grape"], "type": "text", "parts": [""], "options": [], "required": false, "programmer_view": ["grape"], "user_view": ["grape"], "reconciled": "the user sees \"grape\" and the programmer wrote \"grape\""}, {"name": "vintage", "fields": ["vintage"], "type": "text", "parts": [""], "options": [], "required": false, "programmer_view": ["vintage"], "user_view": ["vintage"], "reconciled": "the user sees \"vintage\" and the programmer wrote \"vintage\""}], "topic": "wines"}'),
  (7, 'Wines', 'its attributes fit wines: grape', '["http://directory.test/", "http://cellar.test/"]', 0, '{"form": {"kind": "form", "index": 0, "page_url": "http://cellar.test/", "fingerprint": "2e5e0696b5ef6a615ece", "fields": [{"name": "grape", "type": "text", "label": "Grape", "value": "", "options": [], "id": "", "placeholder": "", "group": "", "required": false, "disabled": false, "multiple": false, "searches": true, "dirname": ""}, {"name": null, "type": "submit", "label": "Search", "value": "", "options": [], "id": "", "placeholder": "", "group": "", "required": false, "disabled": false, "multiple": false, "searches": true, "dirname": ""}], "request": {"method": "GET", "url": "http://cellar.test/quick?grape=", "body": null, "content_type": null}, "action": "http://cellar.test/quick", "charset": "utf-8", "heading": "Wines", "search_probability": 0.9974, "searchable": true, "needs_browser": false, "postback": "", "alias": ""}, "attributes": [{"name": "grape", "fields": ["grape"], "type": "text", "parts": [""], "options": [], "required": false, "programmer_view": ["grape"], "user_view": ["grape"], "reconciled": "the user sees \"grape\" and the programmer wrote \"grape\""}], "topic": "wines"}');
CREATE TABLE form_topics ( form_id INTEGER NOT NULL, name TEXT NOT NULL, CONSTRAINT pk_form_topics PRIMARY KEY (form_id, name), CONSTRAINT fk_form_topics_form_id FOREIGN KEY(form_id) REFERENCES forms (id) ON DELETE CASCADE ) WITHOUT ROWID;
INSERT INTO form_topics (form_id, name) VALUES
  (1, 'books'),
  (3, 'books'),
  (2, 'scholarly'),
  (5, 'wines'),
  (6, 'wines'),
  (7, 'wines');
CREATE INDEX ix_form_topics_name_form_id ON form_topics (name, form_id);
CREATE TABLE merged_ids ( id INTEGER NOT NULL, form_id INTEGER NOT NULL, CONSTRAINT pk_merged_ids PRIMARY KEY (id), CONSTRAINT fk_merged_ids_form_id FOREIGN KEY(form_id) REFERENCES forms (id) ON DELETE CASCADE );
INSERT INTO merged_ids (id, form_id) VALUES
  (4, 1);
CREATE INDEX ix_merged_ids_form_id ON merged_ids (form_id);
CREATE TABLE form_changes ( id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, form_id INTEGER NOT NULL, kind TEXT NOT NULL, at DATETIME NOT NULL, crawl_id INTEGER, fields JSON NOT NULL, CONSTRAINT fk_form_changes_form_id FOREIGN KEY(form_id) REFERENCES forms (id) ON DELETE CASCADE );
INSERT INTO form_changes (id, form_id, kind, at, crawl_id, fields) VALUES
  (1, 1, 'new', '2026-12-27 12:19:10.479650', 1, '{}'),
  (2, 2, 'new', '2026-12-27 12:19:10.487275', 1, '{}'),
  (3, 3, 'new', '2026-12-27 12:19:10.489875', 1, '{}'),
  (5, 1, 'changed', '2026-12-27 12:19:14.907347', 2, '{"added": ["isbn"], "removed": [], "altered": [], "submission": false}'),
  (6, 2, 'gone', '2026-12-27 12:19:14.910018', 2, '{}'),
  (7, 5, 'new', '2026-12-27 12:19:24.559597', 4, '{}'),
  (8, 6, 'new', '2026-12-27 12:19:24.567345', 4, '{}'),
  (9, 7, 'new', '2026-12-27 12:19:24.602780', 4, '{}');
CREATE INDEX ix_form_changes_form_id ON form_changes (form_id);
CREATE VIRTUAL TABLE form_words USING fts5(facets UNINDEXED, main UNINDEXED, words, tokenize = "ascii tokenchars '_'", detail = none, columnsize = 0);
INSERT INTO form_words (rowid, facets, main, words) VALUES
  (1, 'topic books
attribute author
attribute title
attribute isbn
site books.test', 'book book test author title isbn advanced book search advanced book search', '__133d84c9e497dae0 __30013104b7176f11 __52f7c456985cb6b5 __94e47e7e4a7adee5 __a4d36215e518f9ad __bf1fb41bbbbc720e __c126a7587fe5a951 __f327403918d367c2 _advanced _author _book _isbn _search _test _title advanced author book isbn search test title'),
  (2, 'topic scholarly
attribute publisher
attribute subject
site books.test', 'scholarly book test publisher subject atlase atlase', '__75a5a584761851d7 __7c4d1e2ef1f240b6 __94e47e7e4a7adee5 __bf1fb41bbbbc720e __ed8d8fb2b6744f09 __eed7332f0cc66f58 __f0586c0479407c03 _atlase _book _publisher _scholarly _subject _test atlase book map publisher scholarly subject test'),
  (3, 'topic books
attribute isbn
attribute format
site books.test', 'book book test isbn format stock stock', '__133d84c9e497dae0 __30013104b7176f11 __36af8e51f3df6eaa __52f7c456985cb6b5 __94e47e7e4a7adee5 __b5e6bcd7030d6d67 __bf1fb41bbbbc720e _book _format _isbn _stock _test binding book format isbn stock test'),
  (5, 'topic wines
attribute grape
site vintner.test', 'wine vintner test grape wine wine', '__0b16bfbbed7931e8 __133d84c9e497dae0 __7f5ae57d53765a90 __8d8a12a717381da6 __94e47e7e4a7adee5 __c126a7587fe5a951 _grape _test _vintner _wine grape test vintner wine'),
  (6, 'topic wines
attribute grape
attribute vintage
site vintner.test', 'wine vintner test grape vintage advanced search advanced search', '__0b16bfbbed7931e8 __133d84c9e497dae0 __7f5ae57d53765a90 __8d8a12a717381da6 __8eaa801e54534d4d __94e47e7e4a7adee5 __c126a7587fe5a951 _advanced _grape _search _test _vintage _vintner _wine advanced grape search test vintage vintner wine'),
  (7, 'topic wines
attribute grape
site cellar.test', 'wine cellar test grape wine wine', '__0b16bfbbed7931e8 __133d84c9e497dae0 __7f5ae57d53765a90 __94e47e7e4a7adee5 __c126a7587fe5a951 __f661b482af8e95f6 _cellar _grape _test _wine cellar grape test wine');
CREATE TABLE crawls ( id INTEGER NOT NULL, topic TEXT NOT NULL, topic_text TEXT NOT NULL, settings JSON NOT NULL, seed_sites JSON NOT NULL, queued BOOLEAN NOT NULL, state TEXT NOT NULL, reason TEXT NOT NULL, started_at DATETIME NOT NULL, updated_at DATETIME NOT NULL, pages BIGINT NOT NULL, granted BIGINT NOT NULL, searches JSON NOT NULL, agreed_attributes JSON NOT NULL, CONSTRAINT pk_crawls PRIMARY KEY (id) );
INSERT INTO crawls (id, topic, topic_text, settings, seed_sites, queued, state, reason, started_at, updated_at, pages, granted, searches, agreed_attributes) VALUES
  (1, 'books', 'name = "books"
description = "Bookshops, publishers'' lists and library catalogs."
vocabulary = """
books, bookstore, bookshop, bookseller, book store, book shop, book club, book review,
book search, ebook, e-book, audiobook, audio book, textbook, paperback, hardcover, hardback,
isbn, novels, novelist, nonfiction, non-fiction, literary fiction, rare books, used books,
new books, children''s books, out of print, first edition, antiquarian, bookshelf,
library catalog, library catalogue, public library, opac, call number, interlibrary loan,
library card, librarian, buch, bücher, buchhandlung, taschenbuch, hörbuch, hörbücher,
antiquariat, belletristik, sachbuch, stadtbibliothek, stadtbücherei, bücherei,
bibliothekskatalog, universitätsbibliothek, landesbibliothek, staatsbibliothek, fernleihe,
ausleihe, university library, national library, livre, librairie, libraire, livre de poche,
bande dessinée, médiathèque, libro, librería, novela, libri, romanzo, romanzi, narrativa, livro,
livraria, boek, boeken, boekhandel, książka, książki, księgarnia, böcker, bokhandel, bøger,
bøker, knihy, kirjat, книга, книги, 書籍, 图书, 圖書, 書店, 蔵書"""
related = """
author, publisher, fiction, literature, literary, poetry, biography, memoir, bestseller, reader,
reading, library, catalog, catalogue, edition, kindle, nook, imprint, binding, publishing,
borrow, anthology, autor, verlag, roman, bibliothek, literatur, auteur, éditeur, littérature,
bibliothèque, editorial, literatura, biblioteca, autore, editore, editora, uitgever,
bibliotheek, wydawnictwo"""
seeds = [
    "https://openlibrary.org/",
    "https://www.gutenberg.org/",
    "https://www.abebooks.com/",
    "https://www.alibris.com/",
    "https://www.biblio.com/",
    "https://www.bookfinder.com/",
    "https://www.powells.com/",
    "https://www.thriftbooks.com/",
    "https://catalog.loc.gov/",
    "https://www.waterstones.com/",
    "https://www.booklooker.de/",
    "https://www.decitre.fr/",
]

[attributes.title]
words = "title, book title, book name, ti, ttl, titel, titre, título, titolo, tytuł, название"
hints = "book, name, tn, buch, livre, libro"

[attributes.author]
words = """
author, author name, written by, creator, contributor, au, auth, autor, autorin, verfasser,
auteur, autore, schrijver, författare, forfatter, автор"""
hints = "by, an, last name, first name, surname, person"
telling = true

[attributes.isbn]
words = "isbn, isbn10, isbn13, ean, standard number, book number"
hints = "issn, upc, barcode"
telling = true

[attributes.publisher]
words = """
publisher, published by, imprint, publishing house, verlag, éditeur, editorial, editore,
casa editrice, editora, uitgever, uitgeverij, wydawca, wydawnictwo, förlag"""
hints = "pub, press, pn"
telling = true

[attributes.subject]
words = """
subject, genre, topic, category, subject heading, schlagwort, thema, sachgebiet, sujet, thème,
materia, tema, soggetto, argomento, assunto, onderwerp, genere, género, categoría, catégorie,
kategorie"""
values = "fiction, biography, history, poetry, romance, mystery, science fiction, cooking, religion"

[attributes.format]
words = """
format, binding, material type, media type, item type, einband, medienart, reliure,
encuadernación, formato, rilegatura, bindwijze"""
hints = "media, material, type"
values = "hardcover, hardback, paperback, softcover, ebook, audiobook, large print, taschenbuch"

[attributes.year]
words = """
year, publication year, publication date, published, pub date, pub year, date published, jahr,
erscheinungsjahr, année, date de parution, año, anno, ano, jaar, rok"""
hints = "date"

[attributes.price]

[attributes.language]

[attributes.condition]

[attributes.series]
words = "series, series title, reihe, série, collana, colección, reeks"

[attributes.library]
words = "library, branch, bibliothek, zweigstelle, bibliothèque, biblioteca, bibliotheek"
hints = "location"

[attributes.call_number]
words = "call number, shelfmark, shelf mark, classmark, dewey, signatur, cote, signatura"
telling = true

[attributes.first_edition]
words = "first edition, 1st edition, erstausgabe, édition originale, primera edición"
telling = true

[attributes.signed]
words = "signed, autographed, signiert, signé, firmado"

[attributes.reader_age]
words = "age, age range, reader age, reading level, audience, grade"
', '{"contact": "", "delay": 0.0, "allow_private": false, "allow_hosts": [], "deny_hosts": [], "skip_nofollow": false, "max_pages": 2000, "max_site_pages": 100, "max_subdomains": 20, "seed_sites_only": true, "concurrency": 16, "posts": false, "images": false, "contexts": false, "browser": false, "chromium": "", "allow_post": false, "max_records": 1000, "max_result_pages": 25, "max_sources": 50, "brave_url": "https://api.search.brave.com", "wikipedia_url": "", "max_searches": 10, "public_url": "", "json_logs": false, "max_body_bytes": 10485760, "download_timeout": 30.0, "max_redirects": 10, "max_url_length": 2048, "max_nesting": 1000, "max_links": 20000, "max_controls": 5000}', '["books.test"]', 0, 'finished', 'No sites were left to visit.', '2026-12-27 12:19:07.215844', '2026-12-27 12:19:10.509206', 12, 12, '[]', '[]'),
  (2, 'books', 'name = "books"
description = "Bookshops, publishers'' lists and library catalogs."
vocabulary = """
books, bookstore, bookshop, bookseller, book store, book shop, book club, book review,
book search, ebook, e-book, audiobook, audio book, textbook, paperback, hardcover, hardback,
isbn, novels, novelist, nonfiction, non-fiction, literary fiction, rare books, used books,
new books, children''s books, out of print, first edition, antiquarian, bookshelf,
library catalog, library catalogue, public library, opac, call number, interlibrary loan,
library card, librarian, buch, bücher, buchhandlung, taschenbuch, hörbuch, hörbücher,
antiquariat, belletristik, sachbuch, stadtbibliothek, stadtbücherei, bücherei,
bibliothekskatalog, universitätsbibliothek, landesbibliothek, staatsbibliothek, fernleihe,
ausleihe, university library, national library, livre, librairie, libraire, livre de poche,
bande dessinée, médiathèque, libro, librería, novela, libri, romanzo, romanzi, narrativa, livro,
livraria, boek, boeken, boekhandel, książka, książki, księgarnia, böcker, bokhandel, bøger,
bøker, knihy, kirjat, книга, книги, 書籍, 图书, 圖書, 書店, 蔵書"""
related = """
author, publisher, fiction, literature, literary, poetry, biography, memoir, bestseller, reader,
reading, library, catalog, catalogue, edition, kindle, nook, imprint, binding, publishing,
borrow, anthology, autor, verlag, roman, bibliothek, literatur, auteur, éditeur, littérature,
bibliothèque, editorial, literatura, biblioteca, autore, editore, editora, uitgever,
bibliotheek, wydawnictwo"""
seeds = [
    "https://openlibrary.org/",
    "https://www.gutenberg.org/",
    "https://www.abebooks.com/",
    "https://www.alibris.com/",
    "https://www.biblio.com/",
    "https://www.bookfinder.com/",
    "https://www.powells.com/",
    "https://www.thriftbooks.com/",
    "https://catalog.loc.gov/",
    "https://www.waterstones.com/",
    "https://www.booklooker.de/",
    "https://www.decitre.fr/",
]

[attributes.title]
words = "title, book title, book name, ti, ttl, titel, titre, título, titolo, tytuł, название"
hints = "book, name, tn, buch, livre, libro"

[attributes.author]
words = """
author, author name, written by, creator, contributor, au, auth, autor, autorin, verfasser,
auteur, autore, schrijver, författare, forfatter, автор"""
hints = "by, an, last name, first name, surname, person"
telling = true

[attributes.isbn]
words = "isbn, isbn10, isbn13, ean, standard number, book number"
hints = "issn, upc, barcode"
telling = true

[attributes.publisher]
words = """
publisher, published by, imprint, publishing house, verlag, éditeur, editorial, editore,
casa editrice, editora, uitgever, uitgeverij, wydawca, wydawnictwo, förlag"""
hints = "pub, press, pn"
telling = true

[attributes.subject]
words = """
subject, genre, topic, category, subject heading, schlagwort, thema, sachgebiet, sujet, thème,
materia, tema, soggetto, argomento, assunto, onderwerp, genere, género, categoría, catégorie,
kategorie"""
values = "fiction, biography, history, poetry, romance, mystery, science fiction, cooking, religion"

[attributes.format]
words = """
format, binding, material type, media type, item type, einband, medienart, reliure,
encuadernación, formato, rilegatura, bindwijze"""
hints = "media, material, type"
values = "hardcover, hardback, paperback, softcover, ebook, audiobook, large print, taschenbuch"

[attributes.year]
words = """
year, publication year, publication date, published, pub date, pub year, date published, jahr,
erscheinungsjahr, année, date de parution, año, anno, ano, jaar, rok"""
hints = "date"

[attributes.price]

[attributes.language]

[attributes.condition]

[attributes.series]
words = "series, series title, reihe, série, collana, colección, reeks"

[attributes.library]
words = "library, branch, bibliothek, zweigstelle, bibliothèque, biblioteca, bibliotheek"
hints = "location"

[attributes.call_number]
words = "call number, shelfmark, shelf mark, classmark, dewey, signatur, cote, signatura"
telling = true

[attributes.first_edition]
words = "first edition, 1st edition, erstausgabe, édition originale, primera edición"
telling = true

[attributes.signed]
words = "signed, autographed, signiert, signé, firmado"

[attributes.reader_age]
words = "age, age range, reader age, reading level, audience, grade"
', '{"contact": "", "delay": 0.0, "allow_private": false, "allow_hosts": [], "deny_hosts": [], "skip_nofollow": false, "max_pages": 2000, "max_site_pages": 100, "max_subdomains": 20, "seed_sites_only": true, "concurrency": 16, "posts": false, "images": false, "contexts": false, "browser": false, "chromium": "", "allow_post": false, "max_records": 1000, "max_result_pages": 25, "max_sources": 50, "brave_url": "https://api.search.brave.com", "wikipedia_url": "", "max_searches": 10, "public_url": "", "json_logs": false, "max_body_bytes": 10485760, "download_timeout": 30.0, "max_redirects": 10, "max_url_length": 2048, "max_nesting": 1000, "max_links": 20000, "max_controls": 5000}', '["books.test"]', 0, 'finished', 'No sites were left to visit.', '2026-12-27 12:19:12.510055', '2026-12-27 12:19:14.924560', 12, 12, '[]', '[]'),
  (3, 'any', 'name = "any"
description = "Every searchable form, whatever it searches."
', '{"contact": "", "delay": 0.0, "allow_private": false, "allow_hosts": [], "deny_hosts": [], "skip_nofollow": false, "max_pages": 2000, "max_site_pages": 100, "max_subdomains": 20, "seed_sites_only": false, "concurrency": 16, "posts": true, "images": true, "contexts": true, "browser": false, "chromium": "", "allow_post": false, "max_records": 1000, "max_result_pages": 25, "max_sources": 50, "brave_url": "https://api.search.brave.com", "wikipedia_url": "", "max_searches": 10, "public_url": "", "json_logs": false, "max_body_bytes": 10485760, "download_timeout": 30.0, "max_redirects": 10, "max_url_length": 2048, "max_nesting": 1000, "max_links": 20000, "max_controls": 5000}', '["birds.test"]', 0, 'finished', 'No sites were left to visit.', '2026-12-27 12:19:16.635313', '2026-12-27 12:19:20.316677', 10, 10, '[]', '[]'),
  (4, 'wines', 'name = "wines"
vocabulary = "wine, vineyard, grape, vintage"
related = "vino, wine-colored, wine-coloured, vinery, grapevine, grape vine, time of origin"

[attributes.grape]
words = "grape, varietal"
values = "Merlot, Riesling"
telling = true

[attributes.vintage]
words = "vintage"
telling = true
', '{"contact": "", "delay": 0.0, "allow_private": false, "allow_hosts": [], "deny_hosts": [], "skip_nofollow": false, "max_pages": 2000, "max_site_pages": 100, "max_subdomains": 20, "seed_sites_only": false, "concurrency": 1, "posts": false, "images": false, "contexts": false, "browser": false, "chromium": "", "allow_post": false, "max_records": 1000, "max_result_pages": 25, "max_sources": 50, "brave_url": "https://api.search.brave.com", "wikipedia_url": "", "max_searches": 10, "public_url": "", "json_logs": false, "max_body_bytes": 10485760, "download_timeout": 30.0, "max_redirects": 10, "max_url_length": 2048, "max_nesting": 1000, "max_links": 20000, "max_controls": 5000}', '["directory.test"]', 0, 'stopped', 'It was interrupted.', '2026-12-27 12:19:21.876250', '2026-12-27 12:19:24.615267', 9, 9, '[]', '[]');
CREATE TABLE crawl_errors ( crawl_id INTEGER NOT NULL, kind TEXT NOT NULL, number BIGINT NOT NULL, example TEXT NOT NULL, CONSTRAINT pk_crawl_errors PRIMARY KEY (crawl_id, kind), CONSTRAINT fk_crawl_errors_crawl_id FOREIGN KEY(crawl_id) REFERENCES crawls (id) );
INSERT INTO crawl_errors (crawl_id, kind, number, example) VALUES
  (1, 'http-404', 7, 'http://books.test/stockroom: The server answered 404.'),
  (2, 'http-404', 7, 'http://books.test/maps: The server answered 404.'),
  (3, 'http-404', 1, 'http://birds.test/tides: The server answered 404.'),
  (3, 'status', 1, 'http://birds.test/tides answered with HTTP status 404.'),
  (4, 'http-404', 2, 'http://vintner.test/find: The server answered 404.');
CREATE TABLE crawl_sites ( id INTEGER NOT NULL, crawl_id INTEGER NOT NULL, site TEXT NOT NULL, domain TEXT NOT NULL, origin TEXT NOT NULL, urls JSON NOT NULL, fallback_url TEXT, via TEXT NOT NULL, state TEXT NOT NULL, score FLOAT NOT NULL, why TEXT NOT NULL, on_topic BOOLEAN, note TEXT NOT NULL, terms JSON NOT NULL, present JSON NOT NULL, not_before FLOAT NOT NULL, pages INTEGER NOT NULL, answered INTEGER NOT NULL, granted INTEGER NOT NULL, forms_read INTEGER NOT NULL, searchable INTEGER NOT NULL, forms INTEGER NOT NULL, CONSTRAINT pk_crawl_sites PRIMARY KEY (id), CONSTRAINT fk_crawl_sites_crawl_id FOREIGN KEY(crawl_id) REFERENCES crawls (id) );
INSERT INTO crawl_sites (id, crawl_id, site, domain, origin, urls, fallback_url, via, state, score, why, on_topic, note, terms, present, not_before, pages, answered, granted, forms_read, searchable, forms) VALUES
  (1, 1, 'books.test', 'books.test', 'seed', '["http://books.test/"]', NULL, '', 'visited', 2.0, 'a seed', 1, 'Its page says bookshop, used books, novels, paperback. No links were left.', '{}', '[]', 0.0, 12, 5, 12, 3, 3, 3),
  (2, 2, 'books.test', 'books.test', 'seed', '["http://books.test/"]', NULL, '', 'visited', 2.0, 'the catalog holds its forms', 1, 'Its page says bookshop, used books, novels, paperback. No links were left.', '{}', '[]', 0.0, 12, 5, 12, 2, 2, 2),
  (3, 3, 'birds.test', 'birds.test', 'seed', '["http://birds.test/"]', NULL, '', 'visited', 2.0, 'a seed', 1, 'Every site is on topic. No links were left.', '{}', '[]', 0.0, 10, 4, 10, 0, 0, 0),
  (4, 4, 'directory.test', 'directory.test', 'seed', '["http://directory.test/"]', NULL, '', 'visited', 2.0, 'a seed', 1, 'Its page says wine, vineyard, grape, vintage. No links were left.', '{}', '[]', 0.0, 1, 1, 1, 0, 0, 0),
  (5, 4, 'cellar.test', 'cellar.test', 'link', '["http://cellar.test/"]', NULL, 'http://directory.test/', 'waiting', 6.3832638007210384945e-01, 'links to it say wine; the words near them say wine; linked by 1 on-topic site; its name says cellar; words of a database: search', 1, 'Its page says wine, vineyard, grape, vintage.', '{"wines": 0.526, "wine": 0.526, "grape": 0.429, "vineyard": 0.303, "vintage": 0.303, "search": 0.221, "list": 0.12, "red": 0.11, "white": 0.06}', '[]', 1.7983739645967075825e+09, 2, 2, 2, 1, 1, 1),
  (6, 4, 'vintner.test', 'vintner.test', 'link', '["http://vintner.test/"]', NULL, 'http://directory.test/', 'visited', 6.9395695762306042198e-01, 'links to it say wine; its name says vin; the words near them say wine; words of a database: search; linked by 1 other site', 1, 'Its page says wine, vineyard, grape, vintage. No links were left.', '{}', '[]', 0.0, 6, 4, 6, 2, 2, 2);
CREATE INDEX ix_crawl_sites_domain ON crawl_sites (crawl_id, domain);
CREATE INDEX ix_crawl_sites_rank ON crawl_sites (crawl_id, state, score DESC, id);
CREATE UNIQUE INDEX ix_crawl_sites_site ON crawl_sites (crawl_id, site);
CREATE TABLE site_mentions ( site_id INTEGER NOT NULL, by_site_id INTEGER NOT NULL, url TEXT NOT NULL, text TEXT NOT NULL, around TEXT NOT NULL, nofollow BOOLEAN NOT NULL, by_deep_site BOOLEAN NOT NULL, CONSTRAINT pk_site_mentions PRIMARY KEY (site_id, by_site_id), CONSTRAINT fk_site_mentions_site_id FOREIGN KEY(site_id) REFERENCES crawl_sites (id) );
INSERT INTO site_mentions (site_id, by_site_id, url, text, around, nofollow, by_deep_site) VALUES
  (5, 4, 'http://cellar.test/', 'Wine search', 'Wine merchants', 0, 0),
  (6, 4, 'http://vintner.test/', 'Wine search', 'Wine merchants', 0, 0);
CREATE INDEX ix_site_mentions_by ON site_mentions (by_site_id);
CREATE TABLE leads ( site_id INTEGER NOT NULL, "key" BIGINT NOT NULL, position INTEGER NOT NULL, lead TEXT NOT NULL, turn INTEGER, outcome TEXT, status INTEGER, signature BIGINT, CONSTRAINT pk_leads PRIMARY KEY (site_id, "key") ) WITHOUT ROWID;
INSERT INTO leads (site_id, key, position, lead, turn, outcome, status, signature) VALUES
  (5, -8987718631281645305, 0, '["http://cellar.test/","home","",0,"","","",1]', 0, '[1,0,2,false]', 200, 1278054486820),
  (5, -990960771955418264, 1, '["http://cellar.test/list","link","http://cellar.test/",1,"Wine list","","/main/p",1]', 1, '[0,0,1,false]', 200, 855920105180),
  (5, 4700576123002096929, 3, '["http://cellar.test/search","link","http://cellar.test/list",2,"Search wines","","/main/p",1]', NULL, NULL, NULL, NULL),
  (5, 5987080920054364659, 2, '["http://cellar.test/quick","action","http://cellar.test/",1,"","","",1]', NULL, NULL, NULL, NULL);
CREATE TABLE crawl_finds ( site_id INTEGER NOT NULL, fingerprint TEXT NOT NULL, crawl_id INTEGER NOT NULL, form_id INTEGER NOT NULL, is_new BOOLEAN NOT NULL, at_page BIGINT NOT NULL, CONSTRAINT pk_crawl_finds PRIMARY KEY (site_id, fingerprint), CONSTRAINT fk_crawl_finds_crawl_id FOREIGN KEY(crawl_id) REFERENCES crawls (id), CONSTRAINT fk_crawl_finds_site_id FOREIGN KEY(site_id) REFERENCES crawl_sites (id) );
INSERT INTO crawl_finds (site_id, fingerprint, crawl_id, form_id, is_new, at_page) VALUES
  (1, 'b810f207c58b80ec5a43', 1, 1, 1, 2),
  (1, 'd763b864d73863848c82', 1, 2, 1, 3),
  (1, 'd0256e92e36690afe25e', 1, 3, 1, 4),
  (2, 'd0256e92e36690afe25e', 2, 3, 0, 3),
  (2, 'd80971256043ebfd0e6c', 2, 4, 1, 5),
  (6, 'd197042c689119aef125', 4, 5, 1, 2),
  (6, '1750575bd9d58e1760ae', 4, 6, 1, 5),
  (5, '2e5e0696b5ef6a615ece', 4, 7, 1, 8);
CREATE INDEX ix_crawl_finds_crawl_id ON crawl_finds (crawl_id);
CREATE TABLE lessons ( topic TEXT NOT NULL, version INTEGER NOT NULL, states JSON NOT NULL, CONSTRAINT pk_lessons PRIMARY KEY (topic) );
INSERT INTO lessons (topic, version, states) VALUES
  ('books', 4, '{"links": {"learned": {}}, "sites": {"sites": {"deep": 2, "dry": 0}, "deep": {"bookshop": 1.0, "search": 0.73, "novels": 0.578, "paperbacks": 0.578, "isbn": 0.578, "atlases": 0.578, "rare": 0.57, "stock": 0.45, "author": 0.422, "books": 0.412, "sale": 0.398, "title": 0.318}, "dry": {}}, "attributes": {"pool": [{"topic": "books", "name": "author", "sources": ["books.test"], "labels": ["author"], "identifiers": ["author"], "values": []}, {"topic": "books", "name": "title", "sources": ["books.test"], "labels": ["title"], "identifiers": ["title"], "values": []}, {"topic": "books", "name": "publisher", "sources": ["books.test"], "labels": ["publisher"], "identifiers": ["publisher"], "values": []}, {"topic": "books", "name": "subject", "sources": ["books.test"], "labels": ["subject"], "identifiers": ["subject"], "values": []}, {"topic": "books", "name": "isbn", "sources": ["books.test"], "labels": ["isbn"], "identifiers": ["isbn"], "values": []}, {"topic": "books", "name": "format", "sources": ["books.test"], "labels": ["binding"], "identifiers": ["binding"], "values": []}]}}'),
  ('any', 2, '{"links": {"learned": {}}, "sites": {"sites": {"deep": 0, "dry": 1}, "deep": {}, "dry": {"bird": 0.557, "notes": 0.504, "watching": 0.354, "herons": 0.322, "swifts": 0.322, "wrens": 0.322}}, "attributes": {"pool": []}}'),
  ('wines', 4, '{"links": {"learned": {}}, "sites": {"sites": {"deep": 2, "dry": 1}, "deep": {"wines": 1.052, "wine": 1.052, "grape": 0.858, "vineyard": 0.606, "vintage": 0.606, "search": 0.442, "list": 0.24, "red": 0.22, "white": 0.12}, "dry": {"wine": 0.701, "merchants": 0.459, "search": 0.274, "vineyard": 0.265, "grape": 0.265, "vintage": 0.265, "red": 0.096, "white": 0.052}}, "attributes": {"pool": [{"topic": "wines", "name": "grape", "sources": ["vintner.test", "cellar.test"], "labels": ["grape"], "identifiers": ["grape"], "values": []}, {"topic": "wines", "name": "vintage", "sources": ["vintner.test"], "labels": ["vintage"], "identifiers": ["vintage"], "values": []}]}}');
CREATE TABLE schedules ( id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, topic TEXT NOT NULL, topic_text TEXT, cron TEXT NOT NULL, timezone TEXT NOT NULL, seeds JSON NOT NULL, settings JSON NOT NULL, queued BOOLEAN NOT NULL, next_run DATETIME NOT NULL, last_run DATETIME, last_crawl_id INTEGER, note TEXT NOT NULL );
INSERT INTO schedules (id, topic, topic_text, cron, timezone, seeds, settings, queued, next_run, last_run, last_crawl_id, note) VALUES
  (1, 'cheeses', 'name = "cheeses"
vocabulary = "cheese, brie"

[attributes.milk]
values = "cow, goat"
', '0 3 1 1 *', 'UTC', '[{"url": "http://dairy.test/", "fallback_url": null}]', '{}', 0, '2200-01-01 03:00:00.000000', NULL, NULL, '');
CREATE TABLE change_cursors ( name TEXT NOT NULL, change_id INTEGER NOT NULL, failures INTEGER NOT NULL, not_before DATETIME NOT NULL, CONSTRAINT pk_change_cursors PRIMARY KEY (name) );
INSERT INTO change_cursors (name, change_id, failures, not_before) VALUES
  ('webhook', 9, 0, '2026-12-27 12:19:35.054557');
CREATE TABLE result_paths ( form_id INTEGER NOT NULL, paths JSON NOT NULL, learned_at DATETIME NOT NULL, CONSTRAINT pk_result_paths PRIMARY KEY (form_id), CONSTRAINT fk_result_paths_form_id_forms FOREIGN KEY(form_id) REFERENCES forms (id) ON DELETE CASCADE );
INSERT INTO result_paths (form_id, paths, learned_at) VALUES
  (1, '{"record": "//ul/li", "title": "./a[1]", "url": "./a[1]/@href", "text": ".", "paging": null}', '2026-12-27 12:19:30.082024');
CREATE TABLE topics ( name TEXT NOT NULL, text TEXT NOT NULL, CONSTRAINT pk_topics PRIMARY KEY (name) );
INSERT INTO topics (name, text) VALUES
  ('cheeses', 'name = "cheeses"
vocabulary = "cheese, brie"

[attributes.milk]
values = "cow, goat"
');
CREATE TABLE context_groups ( id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, owner INTEGER NOT NULL, size INTEGER NOT NULL, stamp TEXT NOT NULL, uses INTEGER NOT NULL, used_at DATETIME NOT NULL, expires_at DATETIME, keywords JSON NOT NULL, vector JSON NOT NULL );
INSERT INTO context_groups (id, owner, size, stamp, uses, used_at, expires_at, keywords, vector) VALUES
  (1, 0, 1, '4d9df4d460d540b4a4fbb23e8e2e16de', 0, '2026-12-27 12:19:20.081622', '2200-01-01 03:00:00.000000', '["herons", "wrens", "Bird", "Watching", "notes", "swifts"]', '{"heron": 0.46165002429881763, "wren": 0.46165002429881763, "bird": 0.42864207838059837, "watching": 0.42048684246480844, "note": 0.33466172964474517, "swift": 0.31814591117367197}'),
  (2, 0, 3, 'b9ac40f1047e4a7bb1544d28f3b3354b', 5, '2026-12-27 12:19:36.742914', '2200-01-01 03:00:00.000000', '["mudflats", "binoculars", "Estuary Tide", "wrens", "flown", "reeds", "herons", "dawn", "swifts", "Watching", "Editor", "sat"]', '{"estuary": 0.38721934429987226, "tide": 0.2928047510909527, "2024": 0.24705028975695378, "mudflat": 0.24705028975695378, "binocular": 0.23999171004961228, "estuary tide": 0.22869798251786586, "wren": 0.2233219604153288, "flown": 0.188464078186019, "tide table": 0.17293520282986768, "reed": 0.17152348688839933, "heron": 0.16889572192251381, "dawn": 0.1574063274737163, "swift": 0.15401498127712052, "watching": 0.14539964841208144, "editor": 0.13270129849802093, "sat": 0.1312895825565526, "covered": 0.11787828111260368, "cafe": 0.10446697966865474, "table": 0.10234940575645231, "came": 0.07058579707341538, "read": 0.06776236519047876, "two": 0.02823431882936614, "go": 0.026822602887897833}'),
  (5, 1, 2, '1aa574f6273f4a0b97fcf8bc5830a646', 1, '2026-12-27 12:19:36.891431', NULL, '["herons", "swifts", "mudflats", "binoculars", "Estuary Tide", "flown", "reeds", "dawn", "Watching", "Editor", "sat", "covered"]', '{"estuary": 0.37456898021053786, "heron": 0.3288620632770349, "tide": 0.2832388893567339, "swift": 0.25779757704079703, "2024": 0.23897921541677125, "mudflat": 0.23897921541677125, "binocular": 0.23215123783343494, "estuary tide": 0.22122647370009685, "flown": 0.18230700147507978, "tide table": 0.1672854507917399, "reed": 0.1659198552750726, "dawn": 0.1522639001084, "watching": 0.15026555918236056, "editor": 0.12836597856672283, "sat": 0.12700038305005562, "covered": 0.11402722564171658, "cafe": 0.10105406823337756, "table": 0.09900567495837667, "came": 0.06827977583336321, "read": 0.06554858480002869, "two": 0.027311910333345277, "go": 0.025946314816678015}');
CREATE INDEX ix_context_groups_expires_at ON context_groups (expires_at);
CREATE INDEX ix_context_groups_owner_size ON context_groups (owner, size);
CREATE TABLE context_terms ( owner INTEGER NOT NULL, term TEXT NOT NULL, group_id INTEGER NOT NULL, weight DOUBLE NOT NULL, CONSTRAINT pk_context_terms PRIMARY KEY (owner, term, group_id), CONSTRAINT fk_context_terms_group_id FOREIGN KEY(group_id) REFERENCES context_groups (id) ON DELETE CASCADE ) WITHOUT ROWID;
INSERT INTO context_terms (owner, term, group_id, weight) VALUES
  (0, '2024', 2, 2.47050289756953783681e-01),
  (0, 'binocular', 2, 2.39991710049612283484e-01),
  (0, 'bird', 1, 4.28642078380598368081e-01),
  (0, 'cafe', 2, 1.04466979668654744162e-01),
  (0, 'came', 2, 7.05857970734153766789e-02),
  (0, 'covered', 2, 1.17878281112603677804e-01),
  (0, 'dawn', 2, 1.57406327473716300957e-01),
  (0, 'editor', 2, 1.32701298498020925364e-01),
  (0, 'estuary', 2, 3.87219344299872259007e-01),
  (0, 'estuary tide', 2, 2.28697982517865855411e-01),
  (0, 'flown', 2, 0.188464078186019),
  (0, 'go', 2, 2.68226028878978325908e-02),
  (0, 'heron', 1, 4.61650024298817629464e-01),
  (0, 'heron', 2, 1.68895721922513813995e-01),
  (0, 'mudflat', 2, 2.47050289756953783681e-01),
  (0, 'note', 1, 3.34661729644745165046e-01),
  (0, 'read', 2, 6.7762365190478762722e-02),
  (0, 'reed', 2, 1.71523486888399329108e-01),
  (0, 'sat', 2, 1.31289582556552597569e-01),
  (0, 'swift', 1, 3.18145911173671969152e-01),
  (0, 'swift', 2, 1.54014981277120516223e-01),
  (0, 'table', 2, 1.0234940575645230798e-01),
  (0, 'tide', 2, 2.92804751090952719572e-01),
  (0, 'tide table', 2, 1.72935202829867684659e-01),
  (0, 'two', 2, 2.82343188293661395693e-02),
  (0, 'watching', 1, 4.20486842464808441288e-01),
  (0, 'watching', 2, 1.45399648412081444748e-01),
  (0, 'wren', 1, 4.61650024298817629464e-01),
  (0, 'wren', 2, 2.23321960415328812921e-01),
  (1, '2024', 5, 2.38979215416771251234e-01),
  (1, 'binocular', 5, 2.32151237833434942459e-01),
  (1, 'cafe', 5, 1.01054068233377564167e-01),
  (1, 'came', 5, 6.82797758333632126559e-02),
  (1, 'covered', 5, 1.14027225641716578596e-01),
  (1, 'dawn', 5, 0.1522639001084),
  (1, 'editor', 5, 1.28365978566722827025e-01),
  (1, 'estuary', 5, 3.74568980210537860742e-01),
  (1, 'estuary tide', 5, 2.21226473700096848418e-01),
  (1, 'flown', 5, 1.82307001475079777375e-01),
  (1, 'go', 5, 2.59463148166780149805e-02),
  (1, 'heron', 5, 3.28862063277034877284e-01),
  (1, 'mudflat', 5, 2.38979215416771251234e-01),
  (1, 'read', 5, 6.55485848000286891457e-02),
  (1, 'reed', 5, 1.65919855275072608558e-01),
  (1, 'sat', 5, 1.27000383050055620781e-01),
  (1, 'swift', 5, 2.57797577040797032399e-01),
  (1, 'table', 5, 9.9005674958376671535e-02),
  (1, 'tide', 5, 2.83238889356733913871e-01),
  (1, 'tide table', 5, 1.67285450791739898068e-01),
  (1, 'two', 5, 2.73119103333452767357e-02),
  (1, 'watching', 5, 1.50265559182360564083e-01);
CREATE INDEX ix_context_terms_group_id ON context_terms (group_id);
CREATE TABLE context_term_counts ( term TEXT NOT NULL, pages INTEGER NOT NULL, CONSTRAINT pk_context_term_counts PRIMARY KEY (term) ) WITHOUT ROWID;
INSERT INTO context_term_counts (term, pages) VALUES
  ('', 4),
  ('2024', 3),
  ('binocular', 3),
  ('bird', 1),
  ('cafe', 3),
  ('came', 3),
  ('covered', 3),
  ('dawn', 3),
  ('editor', 3),
  ('estuary', 3),
  ('estuary tide', 3),
  ('flown', 3),
  ('go', 3),
  ('heron', 2),
  ('mudflat', 3),
  ('note', 1),
  ('read', 3),
  ('reed', 3),
  ('sat', 3),
  ('swift', 2),
  ('table', 3),
  ('tide', 3),
  ('tide table', 3),
  ('two', 3),
  ('watching', 4),
  ('wren', 2);
CREATE TABLE context_pages ( id INTEGER NOT NULL, owner INTEGER NOT NULL, url TEXT NOT NULL, group_id INTEGER NOT NULL, title TEXT NOT NULL, digest TEXT NOT NULL, vouches BOOLEAN NOT NULL, keywords JSON NOT NULL, vector JSON NOT NULL, CONSTRAINT pk_context_pages PRIMARY KEY (id), CONSTRAINT fk_context_pages_group_id FOREIGN KEY(group_id) REFERENCES context_groups (id) ON DELETE CASCADE, CONSTRAINT uq_context_pages_url_owner UNIQUE (url, owner) );
INSERT INTO context_pages (id, owner, url, group_id, title, digest, vouches, keywords, vector) VALUES
  (1, 0, 'http://birds.test/', 1, 'Bird notes', '020967fe53bc5ccd27ee4eca8f68c129', 1, '["herons", "wrens", "Bird", "Watching", "notes", "swifts"]', '{"heron": 0.46165002429881763, "wren": 0.46165002429881763, "bird": 0.42864207838059837, "watching": 0.42048684246480844, "note": 0.33466172964474517, "swift": 0.31814591117367197}'),
  (2, 0, 'http://birds.test/herons/', 2, 'Watching herons', '1b57c6a197cf40b2fccf2d04ca2130b8', 1, '["herons", "Estuary Tide", "mudflats", "binoculars", "flown", "reeds", "dawn", "Watching", "Editor", "sat", "covered", "café"]', '{"heron": 0.5066871657675415, "estuary": 0.4026734885597502, "tide": 0.3044907552380827, "2024": 0.2569102073296459, "mudflat": 0.2569102073296459, "binocular": 0.24956991569165607, "estuary tide": 0.23782544907087225, "flown": 0.19598578673432987, "watching": 0.14269047513877714, "tide table": 0.17983714513075216, "reed": 0.1783690868031541, "dawn": 0.16368850352717443, "editor": 0.13799748279420979, "sat": 0.13652942446661184, "covered": 0.12258287035443106, "cafe": 0.10863631624225027, "table": 0.10643422875085332, "came": 0.07340291637989883, "read": 0.07046679972470288, "two": 0.029361166551959524, "go": 0.02789310822436155}'),
  (3, 0, 'http://birds.test/swifts/', 2, 'Watching swifts', 'ed6220838e7b7d9f9d6e7b132ba865de', 1, '["swifts", "Estuary Tide", "mudflats", "binoculars", "flown", "reeds", "dawn", "Watching", "Editor", "sat", "covered", "café"]', '{"swift": 0.4620449438313615, "estuary": 0.41334159772907064, "tide": 0.31255768964080954, "2024": 0.26371658077208004, "mudflat": 0.26371658077208004, "binocular": 0.25618182132144923, "estuary tide": 0.24412620620043984, "flown": 0.20117807733184392, "watching": 0.1574650953722661, "tide table": 0.18460160654045607, "reed": 0.18309465465032984, "dawn": 0.16802513574906816, "editor": 0.14165347767186015, "sat": 0.14014652578173398, "covered": 0.12583048282553536, "cafe": 0.1115144398693367, "table": 0.10925401203414746, "came": 0.07534759450630858, "read": 0.07233369072605625, "two": 0.030139037802523423, "go": 0.028632085912397257}'),
  (4, 0, 'http://birds.test/wrens/', 2, 'Watching wrens', 'fad4afe6b60ae0dc9b99e4fa3055aaa9', 1, '["wrens", "Estuary Tide", "mudflats", "binoculars", "flown", "reeds", "dawn", "Watching", "Editor", "sat", "covered", "café"]', '{"wren": 0.6699658812459864, "estuary": 0.3456429466107959, "tide": 0.26136580839396606, "2024": 0.22052408116913547, "mudflat": 0.22052408116913547, "binocular": 0.21422339313573163, "estuary tide": 0.20414229228228542, "flown": 0.16822837049188333, "watching": 0.1360433747252011, "tide table": 0.15436685681839485, "reed": 0.15310671921171404, "dawn": 0.14050534314490634, "editor": 0.11845293502799277, "sat": 0.117192797421312, "covered": 0.10522149015784464, "cafe": 0.0932501828943773, "table": 0.09135997648435613, "came": 0.0630068803340387, "read": 0.06048660512067717, "two": 0.025202752133615475, "go": 0.0239426145269347}'),
  (5, 1, 'http://birds.test/herons/', 5, 'Watching herons', '1b57c6a197cf40b2fccf2d04ca2130b8', 0, '["herons", "Estuary Tide", "mudflats", "binoculars", "flown", "reeds", "dawn", "Watching", "Editor", "sat", "covered", "café"]', '{"heron": 0.6577241265540698, "estuary": 0.35047382857784304, "tide": 0.26501879012830726, "2024": 0.22360623811018024, "mudflat": 0.22360623811018024, "binocular": 0.2172174884498894, "estuary tide": 0.20699548899342401, "flown": 0.17057961592976603, "watching": 0.14059932512412235, "tide table": 0.15652436667712616, "reed": 0.15524661674506798, "dawn": 0.14246911742448629, "editor": 0.12010849361346823, "sat": 0.11883074368141008, "covered": 0.10669211932685742, "cafe": 0.0945534949723048, "table": 0.09263687007421753, "came": 0.06388749660290863, "read": 0.06133199673879229, "two": 0.025554998641163448, "go": 0.024277248709105276}'),
  (6, 1, 'http://birds.test/swifts/', 5, 'Watching swifts', 'ed6220838e7b7d9f9d6e7b132ba865de', 1, '["swifts", "Estuary Tide", "mudflats", "binoculars", "flown", "reeds", "dawn", "Watching", "Editor", "sat", "covered", "café"]', '{"swift": 0.5155951540815941, "estuary": 0.39866413184323274, "tide": 0.30145898858516057, "2024": 0.2543521927233623, "mudflat": 0.2543521927233623, "binocular": 0.24708498721698052, "estuary tide": 0.2354574584067697, "flown": 0.1940343870203935, "watching": 0.15993179324059878, "tide table": 0.1780465349063536, "reed": 0.17659309380507723, "dawn": 0.1620586827923137, "editor": 0.13662346351997745, "sat": 0.13517002241870113, "covered": 0.12136233195657573, "cafe": 0.10755464149445035, "table": 0.10537447984253581, "came": 0.0726720550638178, "read": 0.06976517286126509, "two": 0.02906882202552711, "go": 0.027615380924250758}');
CREATE INDEX ix_context_pages_group_id ON context_pages (group_id);
CREATE TABLE context_links ( id INTEGER NOT NULL, page_id INTEGER NOT NULL, phrase_key TEXT NOT NULL, phrase TEXT NOT NULL, url TEXT NOT NULL, label TEXT NOT NULL, words TEXT NOT NULL, strong BOOLEAN NOT NULL, uses INTEGER NOT NULL, created_at DATETIME NOT NULL, expires_at DATETIME, CONSTRAINT pk_context_links PRIMARY KEY (id), CONSTRAINT fk_context_links_page_id FOREIGN KEY(page_id) REFERENCES context_pages (id) ON DELETE CASCADE );
INSERT INTO context_links (id, page_id, phrase_key, phrase, url, label, words, strong, uses, created_at, expires_at) VALUES
  (1, 1, 'watching heron', 'Watching herons', 'http://birds.test/herons/', 'Watching herons', ' watching heron heron wren bird watching note swift ', 1, 0, '2026-12-27 12:19:20.090099', '2200-01-01 03:00:00.000000'),
  (2, 1, 'watching swift', 'Watching swifts', 'http://birds.test/swifts/', 'Watching swifts', ' watching swift heron wren bird watching note swift ', 1, 0, '2026-12-27 12:19:20.090099', '2200-01-01 03:00:00.000000'),
  (3, 1, 'watching wren', 'Watching wrens', 'http://birds.test/wrens/', 'Watching wrens', ' watching wren heron wren bird watching note swift ', 1, 0, '2026-12-27 12:19:20.090099', '2200-01-01 03:00:00.000000'),
  (4, 2, 'estuary tide table', 'Estuary Tide Tables', 'http://birds.test/tides', 'Estuary Tide Tables', ' estuary tide table heron estuary tide mudflat binocular flown reed dawn watching editor sat covered cafe ', 1, 0, '2026-12-27 12:19:20.284213', '2200-01-01 03:00:00.000000'),
  (5, 2, 'table', 'Tables', 'http://birds.test/tides', 'Estuary Tide Tables', ' estuary tide table heron estuary tide mudflat binocular flown reed dawn watching editor sat covered cafe ', 0, 0, '2026-12-27 12:19:20.284213', '2200-01-01 03:00:00.000000'),
  (6, 3, 'estuary tide table', 'Estuary Tide Tables', 'http://birds.test/tides', 'Estuary Tide Tables', ' estuary tide table swift estuary tide mudflat binocular flown reed dawn watching editor sat covered cafe ', 1, 0, '2026-12-27 12:19:20.297491', '2200-01-01 03:00:00.000000'),
  (7, 3, 'table', 'Tables', 'http://birds.test/tides', 'Estuary Tide Tables', ' estuary tide table swift estuary tide mudflat binocular flown reed dawn watching editor sat covered cafe ', 0, 0, '2026-12-27 12:19:20.297491', '2200-01-01 03:00:00.000000'),
  (8, 4, 'estuary tide table', 'Estuary Tide Tables', 'http://birds.test/tides', 'Estuary Tide Tables', ' estuary tide table wren estuary tide mudflat binocular flown reed dawn watching editor sat covered cafe ', 1, 0, '2026-12-27 12:19:20.304287', '2200-01-01 03:00:00.000000'),
  (9, 4, 'table', 'Tables', 'http://birds.test/tides', 'Estuary Tide Tables', ' estuary tide table wren estuary tide mudflat binocular flown reed dawn watching editor sat covered cafe ', 0, 0, '2026-12-27 12:19:20.304287', '2200-01-01 03:00:00.000000'),
  (10, 5, 'estuary tide table', 'Estuary Tide Tables', 'http://birds.test/tides', 'Estuary Tide Tables', ' estuary tide table heron estuary tide mudflat binocular flown reed dawn watching editor sat covered cafe ', 1, 0, '2026-12-27 12:19:36.821689', NULL),
  (11, 5, 'table', 'Tables', 'http://birds.test/tides', 'Estuary Tide Tables', ' estuary tide table heron estuary tide mudflat binocular flown reed dawn watching editor sat covered cafe ', 0, 0, '2026-12-27 12:19:36.821689', NULL),
  (12, 6, 'estuary tide table', 'Estuary Tide Tables', 'http://birds.test/tides', 'Estuary Tide Tables', ' estuary tide table swift estuary tide mudflat binocular flown reed dawn watching editor sat covered cafe ', 1, 0, '2026-12-27 12:19:36.893921', NULL),
  (13, 6, 'table', 'Tables', 'http://birds.test/tides', 'Estuary Tide Tables', ' estuary tide table swift estuary tide mudflat binocular flown reed dawn watching editor sat covered cafe ', 0, 0, '2026-12-27 12:19:36.893921', NULL);
CREATE INDEX ix_context_links_expires_at ON context_links (expires_at);
CREATE INDEX ix_context_links_page_id ON context_links (page_id);
CREATE INDEX ix_context_links_phrase_key ON context_links (phrase_key);
CREATE TABLE readers ( id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, password_hash TEXT, invitation_hash TEXT, invited_at DATETIME, attempts INTEGER NOT NULL, attempted_at DATETIME, private BOOLEAN NOT NULL, repeat_visits INTEGER NOT NULL, trail_since DATETIME NOT NULL, reopened_trail INTEGER, created_at DATETIME NOT NULL, CONSTRAINT uq_readers_name UNIQUE (name) );
INSERT INTO readers (id, name, password_hash, invitation_hash, invited_at, attempts, attempted_at, private, repeat_visits, trail_since, reopened_trail, created_at) VALUES
  (1, 'reader', 'scrypt$32768$8$3$bbbbbf33169c92e1c29aec798e10c545$61af0fa42e1753d40305690fd7b61162242ae38a4ddff77963d51f13cdff226e6401e1c5c0df641998fc64d473177af0fbfe797555d99004f1e18670e29a42b2', NULL, NULL, 0, '2026-12-27 12:19:35.662095', 0, 3, '2026-12-27 12:19:36.907629', NULL, '2026-12-27 12:19:31.506737');
CREATE TABLE reader_sessions ( token_hash TEXT NOT NULL, reader_id INTEGER NOT NULL, expires_at DATETIME NOT NULL, CONSTRAINT pk_reader_sessions PRIMARY KEY (token_hash), CONSTRAINT fk_reader_sessions_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id) ON DELETE CASCADE );
INSERT INTO reader_sessions (token_hash, reader_id, expires_at) VALUES
  ('350acb558feff62d90aca581b3ce6d1e82acc82f643783f37361ada0f57a3c69', 1, '2200-01-01 03:00:00.000000');
CREATE TABLE reader_bookmarks ( reader_id INTEGER NOT NULL, url TEXT NOT NULL, title TEXT NOT NULL, keywords JSON NOT NULL, category TEXT NOT NULL, private_comment TEXT NOT NULL, public_comment TEXT NOT NULL, public BOOLEAN NOT NULL, unread BOOLEAN NOT NULL, created_at DATETIME NOT NULL, CONSTRAINT pk_reader_bookmarks PRIMARY KEY (reader_id, url), CONSTRAINT fk_reader_bookmarks_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id) ON DELETE CASCADE );
INSERT INTO reader_bookmarks (reader_id, url, title, keywords, category, private_comment, public_comment, public, unread, created_at) VALUES
  (1, 'http://birds.test/herons/', 'Watching herons', '["herons", "Estuary Tide", "mudflats", "binoculars", "flown", "reeds", "dawn", "Watching", "Editor", "sat", "covered", "café"]', '', 'For May', '', 0, 0, '2026-12-27 12:19:36.805911');
CREATE INDEX ix_reader_bookmarks_url ON reader_bookmarks (url);
CREATE TABLE reader_opinions ( reader_id INTEGER NOT NULL, url TEXT NOT NULL, kind TEXT NOT NULL, value INTEGER NOT NULL, private BOOLEAN NOT NULL, at DATETIME NOT NULL, CONSTRAINT pk_reader_opinions PRIMARY KEY (reader_id, url, kind), CONSTRAINT fk_reader_opinions_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id) ON DELETE CASCADE );
INSERT INTO reader_opinions (reader_id, url, kind, value, private, at) VALUES
  (1, 'http://birds.test/swifts/', 'rating', 5, 0, '2026-12-27 12:19:36.878332');
CREATE TABLE reader_visits ( id INTEGER NOT NULL, reader_id INTEGER NOT NULL, url TEXT NOT NULL, title TEXT NOT NULL, private BOOLEAN NOT NULL, at DATETIME NOT NULL, CONSTRAINT pk_reader_visits PRIMARY KEY (id), CONSTRAINT fk_reader_visits_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id) ON DELETE CASCADE );
INSERT INTO reader_visits (id, reader_id, url, title, private, at) VALUES
  (1, 1, 'http://birds.test/herons/', 'Watching herons', 0, '2026-12-27 12:19:36.573461'),
  (2, 1, 'http://birds.test/swifts/', 'Watching swifts', 0, '2026-12-27 12:19:36.667465'),
  (3, 1, 'http://birds.test/wrens/', 'Watching wrens', 0, '2026-12-27 12:19:36.737131');
CREATE INDEX ix_reader_visits_reader_id_id ON reader_visits (reader_id, id);
CREATE TABLE reader_trails ( id INTEGER NOT NULL, reader_id INTEGER NOT NULL, name TEXT NOT NULL, steps JSON NOT NULL, saved_at DATETIME NOT NULL, CONSTRAINT pk_reader_trails PRIMARY KEY (id), CONSTRAINT fk_reader_trails_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id) ON DELETE CASCADE );
INSERT INTO reader_trails (id, reader_id, name, steps, saved_at) VALUES
  (1, 1, 'Estuary', '[{"url": "http://birds.test/herons/", "title": "Watching herons"}, {"url": "http://birds.test/swifts/", "title": "Watching swifts"}, {"url": "http://birds.test/wrens/", "title": "Watching wrens"}]', '2026-12-27 12:19:36.906692');
CREATE INDEX ix_reader_trails_reader_id ON reader_trails (reader_id);
CREATE TABLE reader_subscriptions ( token TEXT NOT NULL, group_id INTEGER NOT NULL, created_at DATETIME NOT NULL, CONSTRAINT pk_reader_subscriptions PRIMARY KEY (token), CONSTRAINT fk_reader_subscriptions_group_id FOREIGN KEY(group_id) REFERENCES context_groups (id) ON DELETE CASCADE );
INSERT INTO reader_subscriptions (token, group_id, created_at) VALUES
  ('gHe7EsjOsa2-a_6Q2QPxh3iJICaRRHuc7V6vIH6e1P8', 5, '2026-12-27 12:19:37.014179');
CREATE INDEX ix_reader_subscriptions_group_id ON reader_subscriptions (group_id);
CREATE TABLE blogs ( id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, "key" TEXT NOT NULL, feed_url TEXT NOT NULL, site TEXT NOT NULL, title TEXT NOT NULL, rules JSON NOT NULL, times_learned INTEGER NOT NULL, learned_at DATETIME, checked_at DATETIME NOT NULL, CONSTRAINT uq_blogs_key UNIQUE ("key") );
INSERT INTO blogs (id, key, feed_url, site, title, rules, times_learned, learned_at, checked_at) VALUES
  (1, '466443332ac2c8d8407a7cf0c4a48679', 'http://birds.test/feed.xml', 'birds.test', 'Bird notes', '[{"property": "title", "kind": "within", "selector": "main h1", "attribute": "", "before": "", "after": "", "without": [], "date_order": "dmy", "utc_offset": null, "score": 1.0, "examples": 3, "unique": true}, {"property": "title", "kind": "tag", "selector": "h1", "attribute": "", "before": "", "after": "", "without": [], "date_order": "dmy", "utc_offset": null, "score": 1.0, "examples": 3, "unique": true}, {"property": "title", "kind": "path", "selector": "html > head > title:nth-of-type(1)", "attribute": "", "before": "", "after": "", "without": [], "date_order": "dmy", "utc_offset": null, "score": 1.0, "examples": 3, "unique": true}, {"property": "date", "kind": "within", "selector": "main time", "attribute": "", "before": "", "after": "", "without": [], "date_order": "dmy", "utc_offset": null, "score": 1.0, "examples": 3, "unique": true}, {"property": "date", "kind": "tag", "selector": "time", "attribute": "", "before": "", "after": "", "without": [], "date_order": "dmy", "utc_offset": null, "score": 1.0, "examples": 3, "unique": true}, {"property": "date", "kind": "path", "selector": "html > body > main:nth-of-type(1) > p:nth-of-type(1) > time:nth-of-type(1)", "attribute": "", "before": "", "after": "", "without": [], "date_order": "dmy", "utc_offset": null, "score": 1.0, "examples": 3, "unique": true}, {"property": "author", "kind": "class", "selector": "span.author", "attribute": "", "before": "", "after": "", "without": [], "date_order": "dmy", "utc_offset": null, "score": 1.0, "examples": 3, "unique": true}, {"property": "author", "kind": "within", "selector": "main span.author", "attribute": "", "before": "", "after": "", "without": [], "date_order": "dmy", "utc_offset": null, "score": 1.0, "examples": 3, "unique": true}, {"property": "author", "kind": "tag", "selector": "span", "attribute": "", "before": "", "after": "", "without": [], "date_order": "dmy", "utc_offset": null, "score": 1.0, "examples": 3, "unique": true}, {"property": "content", "kind": "path", "selector": "html > body > main:nth-of-type(1) > div:nth-of-type(1)", "attribute": "", "before": "", "after": "", "without": [], "date_order": "dmy", "utc_offset": null, "score": 1.0, "examples": 3, "unique": true}, {"property": "content", "kind": "class", "selector": "div.story", "attribute": "", "before": "", "after": "", "without": [], "date_order": "dmy", "utc_offset": null, "score": 1.0, "examples": 3, "unique": true}, {"property": "content", "kind": "within", "selector": "main div", "attribute": "", "before": "", "after": "", "without": [], "date_order": "dmy", "utc_offset": null, "score": 1.0, "examples": 3, "unique": true}]', 1, '2026-12-27 12:19:20.067473', '2026-12-27 12:19:20.067473');
CREATE TABLE posts ( id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, "key" TEXT NOT NULL, blog_id INTEGER NOT NULL, site TEXT NOT NULL, url TEXT NOT NULL, title TEXT, day TEXT NOT NULL, author TEXT, given_by JSON NOT NULL, last_seen DATETIME NOT NULL, content TEXT, CONSTRAINT uq_posts_key UNIQUE ("key"), CONSTRAINT fk_posts_blog_id FOREIGN KEY(blog_id) REFERENCES blogs (id) ON DELETE CASCADE );
INSERT INTO posts (id, key, blog_id, site, url, title, day, author, given_by, last_seen, content) VALUES
  (1, '9d49065d8d43759d71b0c874814f4550', 1, 'birds.test', 'http://birds.test/herons/', 'Watching herons', '2024-05-01', 'Editor', '{"title": "feed", "date": "feed", "author": "feed", "content": "rule"}', '2026-12-27 12:19:20.073565', 'At dawn the herons came down to the estuary, where we sat among the reeds with binoculars until the tide had covered the mudflats and the herons had flown.'),
  (2, '802e08429eb0ceb03ee61dada57c3413', 1, 'birds.test', 'http://birds.test/swifts/', 'Watching swifts', '2024-04-02', 'Editor', '{"title": "feed", "date": "feed", "author": "feed", "content": "rule"}', '2026-12-27 12:19:20.076818', 'At dawn the swifts came down to the estuary, where we sat among the reeds with binoculars until the tide had covered the mudflats and the swifts had flown.'),
  (3, '594bc99d6ecbb90af54147ff53973f08', 1, 'birds.test', 'http://birds.test/wrens/', 'Watching wrens', '2024-03-03', 'Editor', '{"title": "feed", "date": "feed", "author": "feed", "content": "rule"}', '2026-12-27 12:19:20.078433', 'At dawn the wrens came down to the estuary, where we sat among the reeds with binoculars until the tide had covered the mudflats and the wrens had flown.');
CREATE INDEX ix_posts_blog_id ON posts (blog_id);
CREATE INDEX ix_posts_day_id ON posts (day, id);
CREATE INDEX ix_posts_site_day_id ON posts (site, day, id);
CREATE VIRTUAL TABLE post_words USING fts5(facets UNINDEXED, main UNINDEXED, words, tokenize = "ascii tokenchars '_'", detail = none, columnsize = 0);
INSERT INTO post_words (rowid, facets, main, words) VALUES
  (1, '', 'watching heron editor', '__442fc7d0879e72df _editor _heron _watching among and at binocular came covered dawn down editor estuary flown had heron mudflat reed sat the tide to until watching we where with'),
  (2, '', 'watching swift editor', '__442fc7d0879e72df _editor _swift _watching among and at binocular came covered dawn down editor estuary flown had mudflat reed sat swift the tide to until watching we where with'),
  (3, '', 'watching wren editor', '__442fc7d0879e72df _editor _watching _wren among and at binocular came covered dawn down editor estuary flown had mudflat reed sat the tide to until watching we where with wren');
CREATE TABLE images ( id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, "key" TEXT NOT NULL, site TEXT NOT NULL, url TEXT NOT NULL, page_url TEXT NOT NULL, page_title TEXT NOT NULL, position INTEGER NOT NULL, width INTEGER, height INTEGER, alt TEXT NOT NULL, caption TEXT NOT NULL, link_text TEXT NOT NULL, nearby TEXT NOT NULL, keywords JSON NOT NULL, last_seen DATETIME NOT NULL, CONSTRAINT uq_images_key UNIQUE ("key") );
INSERT INTO images (id, key, site, url, page_url, page_title, position, width, height, alt, caption, link_text, nearby, keywords, last_seen) VALUES
  (1, '9e171e89594b77e9c21d3e4be03c7e53', 'birds.test', 'http://birds.test/herons.jpg', 'http://birds.test/herons/', 'Watching herons', 0, 640, 480, '', 'Two herons at the café', '', '', '["herons", "café"]', '2026-12-27 12:19:20.273360'),
  (2, '3a1b8d5c70dcc389fc7f8857dc9dfcd6', 'birds.test', 'http://birds.test/swifts.jpg', 'http://birds.test/swifts/', 'Watching swifts', 0, 640, 480, '', 'Two swifts at the café', '', '', '["swifts", "café"]', '2026-12-27 12:19:20.276410'),
  (3, 'aebcd8ef3f345b20bcd1aef9a2636b44', 'birds.test', 'http://birds.test/wrens.jpg', 'http://birds.test/wrens/', 'Watching wrens', 0, 640, 480, '', 'Two wrens at the café', '', '', '["wrens", "café"]', '2026-12-27 12:19:20.277900');
CREATE INDEX ix_images_site_id ON images (site, id);
CREATE VIRTUAL TABLE image_words USING fts5(facets UNINDEXED, main UNINDEXED, words, tokenize = "ascii tokenchars '_'", detail = none, columnsize = 0);
INSERT INTO image_words (rowid, facets, main, words) VALUES
  (1, '', 'heron cafe', '__442fc7d0879e72df _cafe _heron at cafe heron the two'),
  (2, '', 'swift cafe', '__442fc7d0879e72df _cafe _swift at cafe swift the two'),
  (3, '', 'wren cafe', '__442fc7d0879e72df _cafe _wren at cafe the two wren');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence (name, seq) VALUES
  ('forms', 7),
  ('form_changes', 9),
  ('blogs', 1),
  ('posts', 3),
  ('context_groups', 6),
  ('images', 3),
  ('readers', 1),
  ('schedules', 1);
