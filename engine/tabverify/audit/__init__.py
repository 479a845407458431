"""Check a whole document's prose against its tables. See docs/audit.md."""

from tabverify.audit.auditor import audit_file, audit_text
from tabverify.audit.report import Claim, Report

__all__ = ["Claim", "Report", "audit_file", "audit_text"]
