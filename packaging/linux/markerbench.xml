<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-markerbench-project">
    <comment>Markerbench project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="markerbench"/>
    <glob pattern="*.mbench"/>
  </mime-type>
</mime-info>
