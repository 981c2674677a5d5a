// Constraints and indexes. Each statement runs on its own.

CREATE CONSTRAINT user_name IF NOT EXISTS FOR (n:User) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT awaited_name IF NOT EXISTS FOR (n:AwaitedUser) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT account_key IF NOT EXISTS FOR (n:Account) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT load_id IF NOT EXISTS FOR (n:Load) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT deletion_key IF NOT EXISTS FOR (n:Deletion) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT post_key IF NOT EXISTS FOR (n:Post) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT checkin_key IF NOT EXISTS FOR (n:CheckIn) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT stated_leg_key IF NOT EXISTS FOR (n:StatedLeg) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT news_key IF NOT EXISTS FOR (n:News) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT article_title IF NOT EXISTS FOR (n:Article) REQUIRE n.title IS UNIQUE;
CREATE CONSTRAINT category_title IF NOT EXISTS FOR (n:Category) REQUIRE n.title IS UNIQUE;
CREATE CONSTRAINT redirect_title IF NOT EXISTS FOR (n:Redirect) REQUIRE n.title IS UNIQUE;
CREATE CONSTRAINT alias_key IF NOT EXISTS FOR (n:Alias) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT word_text IF NOT EXISTS FOR (n:Word) REQUIRE n.text IS UNIQUE;
CREATE CONSTRAINT entity_key IF NOT EXISTS FOR (n:Entity) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT place_id IF NOT EXISTS FOR (n:Place) REQUIRE n.id IS UNIQUE;
CREATE INDEX post_id IF NOT EXISTS FOR (n:Post) ON (n.id);
CREATE INDEX post_other_id IF NOT EXISTS FOR (n:Post) ON (n.other_id);
CREATE INDEX post_reply_to IF NOT EXISTS FOR (n:Post) ON (n.reply_to);
CREATE INDEX post_repost_of IF NOT EXISTS FOR (n:Post) ON (n.repost_of);
CREATE INDEX news_day IF NOT EXISTS FOR (n:News) ON (n.day);
CREATE POINT INDEX footprint_location IF NOT EXISTS FOR (n:Footprint) ON (n.location);
