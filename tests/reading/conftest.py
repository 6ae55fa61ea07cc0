import openpyxl
import pytest


@pytest.fixture
def write(tmp_path):
    """Save text, bytes, or a dict of sheets as a workbook."""

    def save(content, name="table.csv"):
        path = tmp_path / name
        if isinstance(content, dict):
            book = openpyxl.Workbook()
            book.remove(book.active)
            for title, rows in content.items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            book.save(path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save
