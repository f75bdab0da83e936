"""Notices to Slack, DingTalk, Feishu, WeCom or a plain webhook."""
