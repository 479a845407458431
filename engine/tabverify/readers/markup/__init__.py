"""HTML, and the XML of publishers: JATS, CALS and DocBook."""
