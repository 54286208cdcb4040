mod transpose;
